#pragma once

#include <bit>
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

}  // namespace plypipe::inline base
