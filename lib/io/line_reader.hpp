#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/source.hpp"

namespace plypipe {

// Reads lines that end in LF, CRLF or CR.
class LineReader {
 public:
  static constexpr std::size_t kLongestLine = std::size_t{16} << 20;

  explicit LineReader(Input input) : input_(std::move(input)) {}

  // The next line without its ending, valid until the next call. Throws Error for an overlong one.
  std::optional<std::string_view> next();

  std::string where() const;  // "FILE:LINE" of the line last returned.
  const Input& input() const { return input_; }

 private:
  Input input_;
  std::uint64_t number_ = 0;
  bool after_cr_ = false;
};

}  // namespace plypipe
