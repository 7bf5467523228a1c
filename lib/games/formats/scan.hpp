#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace plypipe::inline games {

// Text that the readers scan is followed by this many zero bytes, so that they can load whole words
// and need not test for the end at every step.
inline constexpr std::size_t kPadding = 64;

// Copies text into `storage`, with the padding after it.
inline std::string_view padded_copy(std::string_view text, std::string& storage) {
  storage.assign(text).append(kPadding, '\0');
  return {storage.data(), text.size()};
}

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }

inline const char* skip_blanks(const char* at) {
  while (*at == ' ' || *at == '\t') ++at;
  return at;
}

// Tests on eight bytes at once. Each sets the top bit of the first byte that passes; later bytes
// may be flagged wrongly.
using Bytes8 = std::uint64_t;

constexpr Bytes8 every_byte(unsigned char value) { return Bytes8{0x0101010101010101} * value; }
constexpr Bytes8 bytes_below(Bytes8 bytes, unsigned char limit) {
  return (bytes - every_byte(limit)) & ~bytes & every_byte(0x80);
}
constexpr Bytes8 bytes_equal(Bytes8 bytes, char value) { return bytes_below(bytes ^ every_byte(value), 1); }
constexpr Bytes8 bytes_outside(Bytes8 bytes, unsigned char least, unsigned char most) {
  return ((bytes - every_byte(least)) | (bytes + every_byte(0x7F - most)) | bytes) & every_byte(0x80);
}

// The index of the first flagged byte, or 7 if there is none.
constexpr unsigned first_flagged(Bytes8 flags) { return __builtin_ctzll(flags | Bytes8{1} << 63) / 8; }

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

}  // namespace plypipe::inline games
