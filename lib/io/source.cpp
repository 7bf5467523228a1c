#include "io/source.hpp"

#include <algorithm>
#include <utility>

namespace plypipe {
namespace {

constexpr std::size_t kReadAhead = std::size_t{128} << 10;

class MemorySource : public Source {
 public:
  MemorySource(std::string bytes, std::size_t step) : bytes_(std::move(bytes)), step_(step) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t size = bytes_.copy(buffer.data(), std::min(buffer.size(), step_), used_);
    used_ += size;
    return size;
  }
  bool stalled() override { return step_ != std::string::npos && used_ % 2 == 1 && (paused_ = !paused_); }
  std::optional<double> share_read() const override { return std::nullopt; }
  const std::string& name() const override { return name_; }

 private:
  std::string name_ = "memory";
  std::string bytes_;
  std::size_t step_;
  std::size_t used_ = 0;
  bool paused_ = false;
};

}  // namespace

bool Input::read_ahead() {
  if (failure_) return false;
  buffer_.erase(0, std::exchange(used_, 0));
  const std::size_t held = buffer_.size();
  std::size_t got = 0;
  buffer_.resize(held + kReadAhead);
  try {
    got = source_->read(std::span(buffer_).subspan(held));
  } catch (const Error&) {
    failure_ = std::current_exception();
  }
  buffer_.resize(held + got);
  return got > 0;
}

std::string_view Input::peek(std::size_t size) { return peek_available(size - 1).substr(0, size); }

std::string_view Input::peek_available(std::size_t more_than) {
  while (ahead().size() <= more_than && read_ahead()) {
  }
  if (ahead().empty()) throw_if_failed();
  return ahead();
}

void Input::skip(std::size_t size) { used_ += size; }

void Input::throw_if_failed() const {
  if (failure_) std::rethrow_exception(failure_);
}

std::size_t Input::read(std::span<char> buffer) {
  if (ahead().empty()) throw_if_failed();
  if (ahead().empty()) return source_->read(buffer);
  const std::size_t size = ahead().copy(buffer.data(), buffer.size());
  used_ += size;
  return size;
}

std::string Input::read_to_end() {
  while (read_ahead()) {
  }
  throw_if_failed();
  buffer_.erase(0, std::exchange(used_, 0));
  return std::exchange(buffer_, {});
}

std::unique_ptr<Source> memory_source(std::string bytes, std::size_t step) {
  return std::make_unique<MemorySource>(std::move(bytes), step);
}

}  // namespace plypipe
