#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/bytes.hpp"

namespace plypipe::inline base {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c; }

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

// Removes and returns the first word, which is empty when only white space is left.
constexpr std::string_view take_word(std::string_view& text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  std::size_t size = 0;
  while (size < text.size() && !is_space(text[size])) ++size;
  const std::string_view word = text.substr(0, size);
  text.remove_prefix(size);
  return word;
}

// These three know ASCII letters only.
std::string lower_case(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);
bool contains_ignoring_case(std::string_view text, std::string_view part);

std::vector<std::string_view> split(std::string_view text, char separator);  // Keeps empty fields.
std::vector<std::string_view> split_words(std::string_view text);

template <class Texts>
std::string join(const Texts& texts, std::string_view separator) {
  std::string all;
  for (bool first = true; const auto& text : texts)
    all.append(std::exchange(first, false) ? "" : separator).append(text);
  return all;
}

// An enum's names stand in the order of its values.
using Names = std::span<const std::string_view>;

template <class Enum>
constexpr std::string_view name_in(Names names, Enum value) {
  return names[static_cast<std::size_t>(value)];
}

template <class Enum = std::size_t>
constexpr std::optional<Enum> find_name(Names names, std::string_view word) {
  for (std::size_t i = 0; i < names.size(); ++i)
    if (names[i] == word) return static_cast<Enum>(i);
  return std::nullopt;
}

[[noreturn]] void throw_not_one_of(Names names, std::string_view word);  // A UsageError that lists them.

template <class Enum = std::size_t>
Enum one_of(Names names, std::string_view word) {
  if (const auto value = find_name<Enum>(names, word)) return *value;
  throw_not_one_of(names, word);
}

// Text from the input made fit for a message: in quotes, cut short, with control characters hidden.
std::string excerpt(std::string_view text);

// The whole text must be the number, and the number must fit. Floating types accept "nan" and "inf".
template <class T>
std::optional<T> parse_number(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  T value{};
  const char* begin = text.data();
  const auto [end, error] = std::from_chars(begin, begin + text.size(), value);
  if (error != std::errc{} || end != begin + text.size()) return std::nullopt;
  return value;
}

// Whether `test` finds nothing in any eight bytes of the text, which it is given as a number. Some may come
// twice, or be made up with the first.
template <class Test>
bool no_word_has(std::string_view text, const Test& test) {
  const char* bytes = text.data();
  const std::size_t size = text.size();
  if (size == 0) return true;
  if (size < 4) {
    const auto byte = [bytes](std::size_t at) {
      return std::uint64_t{static_cast<unsigned char>(bytes[at])};
    };
    return test((byte(0) * 0x0101 | byte(size / 2) << 16 | byte(size - 1) << 24) * 0x100000001) == 0;
  }
  if (size < 8)
    return test(load<std::uint32_t>(bytes) | std::uint64_t{load<std::uint32_t>(bytes + size - 4)} << 32) == 0;
  std::uint64_t found = test(load<std::uint64_t>(bytes + size - 8));
  for (std::size_t at = 0; at + 8 < size; at += 8) found |= test(load<std::uint64_t>(bytes + at));
  return found == 0;
}

inline bool is_ascii(std::string_view text) {
  return no_word_has(text, [](std::uint64_t bytes) { return bytes & every_byte(0x80); });
}

}  // namespace plypipe::inline base
