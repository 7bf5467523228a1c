#include "io/source.hpp"

#include <algorithm>
#include <utility>

namespace plypipe::inline io {
namespace {

constexpr std::size_t kReadAhead = std::size_t{128} << 10;

class TextSource : public Source {
 public:
  TextSource(std::string bytes, std::string name) : bytes_(std::move(bytes)), name_(std::move(name)) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t size = bytes_.copy(buffer.data(), buffer.size(), used_);
    used_ += size;
    return size;
  }
  bool stalled() override { return false; }
  std::optional<double> share_read() const override { return std::nullopt; }
  const std::string& name() const override { return name_; }

 private:
  std::string bytes_, name_;
  std::size_t used_ = 0;
};

}  // namespace

std::unique_ptr<Source> text_source(std::string bytes, std::string name) {
  return std::make_unique<TextSource>(std::move(bytes), std::move(name));
}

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

void Input::take(std::size_t size, std::string& bytes) {
  if (used_ > 0 || 2 * size < buffer_.size()) {
    bytes = ahead().substr(0, size);
    return skip(size);
  }
  bytes.swap(buffer_);
  buffer_.assign(bytes, size);
  bytes.resize(size);
}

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

Input& LineReader::rest() {
  if (std::exchange(after_cr_, false) && input_.peek(1) == "\n") input_.skip(1);
  return input_;
}

std::optional<std::string_view> LineReader::next() {
  if (rest().peek(1).empty()) return std::nullopt;
  ++number_;
  for (std::size_t searched = 0; searched <= kLongestLine;) {
    const std::string_view text = input_.peek_available(searched);
    const auto* end =
        std::find_if(text.begin() + searched, text.end(), [](char c) { return c == '\n' || c == '\r'; });
    if (end != text.end()) {
      after_cr_ = *end == '\r';
      input_.skip(end - text.begin() + 1);
      return std::string_view(text.begin(), end);
    }
    if (text.size() == searched) {
      input_.skip(searched);
      ended_ = false;
      input_.throw_if_failed();  // Half a line from a cut-off stream must not pass for a whole one.
      return text;
    }
    searched = text.size();
  }
  throw Error(where(), "the line is longer than 16 MiB");
}

std::string LineReader::where() const { return input_.name() + ':' + std::to_string(number_); }

}  // namespace plypipe::inline io
