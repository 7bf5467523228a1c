#pragma once

#include <algorithm>
#include <memory>

#include "io/source.hpp"

namespace plypipe::inline io {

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

// Serves bytes from memory. Given a `step`, it mimics a slow pipe: so many bytes a read, with pauses.
inline std::unique_ptr<Source> memory_source(std::string bytes, std::size_t step = std::string::npos) {
  return std::make_unique<MemorySource>(std::move(bytes), step);
}

}  // namespace plypipe::inline io
