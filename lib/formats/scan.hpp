#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace plypipe::inline formats {

// Text that the readers scan is followed by this many zero bytes, so that they can load whole words
// and need not test for the end at every step.
inline constexpr std::size_t kPadding = 64;

// Copies text into `storage`, with the padding after it.
inline std::string_view padded_copy(std::string_view text, std::string& storage) {
  storage.assign(text).append(kPadding, '\0');
  return {storage.data(), text.size()};
}

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }

// Removes the first line and one byte of its end, and returns the line.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

inline const char* skip_blanks(const char* at) {
  while (*at == ' ' || *at == '\t') ++at;
  return at;
}

inline const char* find_quote_escape_or_control(const char* at) {
  for (;; at += sizeof(Bytes8)) {
    const auto bytes = load<Bytes8>(at);
    const Bytes8 flags = bytes_equal(bytes, '"') | bytes_equal(bytes, '\\') | bytes_below(bytes, ' ');
    if (flags != 0) return at + first_flagged(flags);
  }
}

// How many places of the text pass the test, which is given a pointer. Counting in single bytes, a block at a
// time, lets the compiler use whole vectors.
template <class Test>
std::uint64_t count_places(std::string_view text, const Test& test) {
  constexpr std::size_t kBlock = 240;
  std::uint64_t total = 0;
  for (std::size_t start = 0; start < text.size(); start += kBlock) {
    const char* block = text.data() + start;
    const std::size_t size = std::min(kBlock, text.size() - start);
    std::uint8_t count = 0;
    for (std::size_t i = 0; i < size; ++i) count += test(block + i);
    total += count;
  }
  return total;
}

}  // namespace plypipe::inline formats
