#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace plypipe::inline io {

// A stream shows that it was cut off. Thrown only after all the bytes before the cut were read.
class TruncatedError : public Error {
 public:
  using Error::Error;
};

// A file holds another kind of thing than is wanted.
class WrongKindError : public Error {
 public:
  using Error::Error;
};

inline constexpr std::size_t kLoanMargin = 64;

// A stream of bytes.
class Source {
 public:
  virtual ~Source() = default;

  // Reads at least one byte, or returns 0 at the end. Throws Error.
  virtual std::size_t read(std::span<char> buffer) = 0;
  // In place of a `read`, lends the next `size` bytes if they lie in memory, after the last `behind` that
  // were
  // given and before kLoanMargin more. The result points at the first of all these; it is null if they do
  // not.
  virtual std::shared_ptr<char> borrow(std::size_t /*behind*/, std::size_t /*size*/) { return nullptr; }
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
  void skip(std::size_t size);                      // Of the bytes just peeked at.
  void take(std::size_t size, std::string& bytes);  // The same, but moves them there, with little copying.
  std::size_t arrived() const { return ahead().size(); }  // Bytes that a peek need not wait for.
  bool source_stalled() { return source_->stalled(); }
  // Throws the failure, if there was one, that made a peek come up short.
  void throw_if_failed() const;

  std::string read_to_end();

  std::size_t read(std::span<char> buffer) override;
  std::shared_ptr<char> borrow(std::size_t behind, std::size_t size) override {
    return ahead().empty() && !failure_ ? source_->borrow(behind, size) : nullptr;
  }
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

// A source that is made from another.
class Decoder : public Source {
 public:
  explicit Decoder(Input input) : input_(std::move(input)) {}

  std::optional<double> share_read() const override { return input_.share_read(); }
  const std::string& name() const override { return input_.name(); }

 protected:
  Input input_;
};

// Reads lines that end in LF, CRLF or CR.
class LineReader {
 public:
  static constexpr std::size_t kLongestLine = std::size_t{16} << 20;

  explicit LineReader(Input input) : input_(std::move(input)) {}

  // The next line without its ending, valid until the next call. Throws Error for an overlong one.
  std::optional<std::string_view> next();

  std::string where() const;  // "FILE:LINE" of the line last returned.
  std::uint64_t line_number() const { return number_; }
  bool line_ended() const { return ended_; }  // False if the input stopped before its line end.
  const Input& input() const { return input_; }
  Input& rest();  // To peek at what `next` would read.

 private:
  Input input_;
  std::uint64_t number_ = 0;
  bool after_cr_ = false, ended_ = true;
};

std::unique_ptr<Source> text_source(std::string bytes, std::string name);

}  // namespace plypipe::inline io
