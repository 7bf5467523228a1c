#include "base/text.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace plypipe::inline base {
namespace {

bool same_letter(char a, char b) { return to_lower(a) == to_lower(b); }

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = to_lower(c);
  return lower;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), same_letter);
}

bool contains_ignoring_case(std::string_view text, std::string_view part) {
  return part.empty() ||
         std::search(text.begin(), text.end(), part.begin(), part.end(), same_letter) != text.end();
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> fields;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    fields.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  fields.push_back(text);
  return fields;
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (auto word = take_word(text); !word.empty(); word = take_word(text)) words.push_back(word);
  return words;
}

std::string excerpt(std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), 90);
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;  // Whole characters.
  std::string shown = "'";
  for (const char c : text.substr(0, size)) shown += static_cast<unsigned char>(c) < ' ' ? '?' : c;
  return shown + (size < text.size() ? "...'" : "'");
}

void throw_not_one_of(Names names, std::string_view word) {
  throw UsageError(excerpt(word) + " is not one of " + join(names, ", "));
}

}  // namespace plypipe::inline base
