#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

namespace plypipe::inline base {

static_assert(std::endian::native == std::endian::little, "the binary formats are little-endian");

template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

template <Plain T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <Plain T>
std::string_view bytes_of_all(std::span<T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

// Reads a value from any alignment.
template <Plain T>
T load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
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

}  // namespace plypipe::inline base
