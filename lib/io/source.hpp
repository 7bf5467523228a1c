#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace plypipe {

// A compressed stream ended inside a frame. Thrown only after all the bytes before the cut were read.
class TruncatedError : public Error {
 public:
  using Error::Error;
};

// A stream of bytes.
class Source {
 public:
  virtual ~Source() = default;

  // Reads at least one byte, or returns 0 at the end. Throws Error.
  virtual std::size_t read(std::span<char> buffer) = 0;
  // Waits a moment for input, and says whether `read` would still have to wait.
  virtual bool stalled() = 0;
  // How much of the file has been read; unknown for a pipe.
  virtual std::optional<double> share_read() const = 0;
  // The path, or "stdin", for messages.
  virtual const std::string& name() const = 0;
};

// A source that draws on another, and lets a reader look at the first bytes before choosing a format.
class Input : public Source {
 public:
  explicit Input(std::unique_ptr<Source> source) : source_(std::move(source)) {}

  // The next `size` bytes, or all that are left, without using them up. Valid until the next call.
  std::string_view peek(std::size_t size);
  // The same, but content with what has arrived, as long as that is more than `more_than` bytes.
  std::string_view peek_available(std::size_t more_than);
  void skip(std::size_t size);  // Of the bytes just peeked at.
  // Throws the failure, if there was one, that made a peek come up short.
  void throw_if_failed() const;

  std::string read_to_end();

  std::size_t read(std::span<char> buffer) override;
  bool stalled() override { return ahead().empty() && source_->stalled(); }
  std::optional<double> share_read() const override { return source_->share_read(); }
  const std::string& name() const override { return source_->name(); }

 private:
  std::string_view ahead() const { return std::string_view(buffer_).substr(used_); }
  bool read_ahead();

  std::unique_ptr<Source> source_;
  std::string buffer_;
  std::size_t used_ = 0;
  std::exception_ptr failure_;  // Met while peeking, and due when the reader gets that far.
};

// Serves bytes from memory. Given a `step`, it mimics a slow pipe: so many bytes a read, with pauses.
std::unique_ptr<Source> memory_source(std::string bytes, std::size_t step = std::string::npos);

}  // namespace plypipe
