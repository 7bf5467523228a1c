#include "games/formats/pgn/tag.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "games/formats/pgn/lexer.hpp"

namespace plypipe::inline games {
namespace {

// Curly quotes, in UTF-8 and in Windows-1252, and straight ones after a no-break space.
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kOtherQuotes{
    {{"“", "”"}, {"„", "“"}, {"\x93", "\x94"}, {"'", "'"}, {"\u00A0\"", "\""}, {"\xA0\"", "\""}}};

const char* find_quote_escape_or_control(const char* at) {
  for (;; at += sizeof(Bytes8)) {
    const auto bytes = load<Bytes8>(at);
    const Bytes8 flags = bytes_equal(bytes, '"') | bytes_equal(bytes, '\\') | bytes_below(bytes, ' ');
    if (flags != 0) return at + first_flagged(flags);
  }
}

std::string_view unescaped(std::string_view value, std::string& storage) {
  storage.clear();
  for (std::size_t i = 0; i < value.size(); ++i) {
    if (value[i] == '\\' && i + 1 < value.size() && (value[i + 1] == '"' || value[i + 1] == '\\')) ++i;
    storage += value[i];
  }
  return storage;
}

// The value ends at a quote before a bracket. Of several on a line, it is the first that is followed
// by something that can follow a tag, or else the last.
void read_quoted(const char* value, const char* text_end, PgnTag& tag, std::string& storage) {
  const char* close = nullptr;
  const char* at = value;
  for (bool escaped = false; at < text_end && !is_line_end(*at); escaped = *at++ == '\\' && !escaped) {
    if (close == nullptr && std::string_view(at, text_end).starts_with("[Event \"") && at[8] != ']') {
      tag.whole = false;  // The file was cut here, and another joined on.
      tag.end = at;
      return;
    }
    if (*at != '"' || *skip_blanks(at + 1) != ']') continue;
    close = at;
    const char* next = skip_blanks(skip_blanks(at + 1) + 1);
    if (starts_quoted_tag(next) || (!escaped && (is_digit(*next) || *next == '{' || *next == ';'))) break;
  }
  if (close != nullptr) {
    tag.value = unescaped({value, close}, storage);
    tag.end = skip_blanks(close + 1) + 1;
    return;
  }
  const std::string_view rest = trim({value, at});
  tag.whole = at < text_end && (rest.ends_with('"') || rest.ends_with(']'));
  tag.value = unescaped(rest.substr(0, rest.size() - 1), storage);
  tag.end = at;
}

void read_unquoted(const char* value, const char* text_end, PgnTag& tag) {
  const char* close = std::find_if(value, text_end, [](char c) { return c == ']' || is_line_end(c); });
  tag.whole = *close == ']' && !tag.name.empty();
  tag.end = *close == ']' ? close + 1 : close;
  tag.value = trim({value, close});
  for (const auto& [open, shut] : kOtherQuotes)
    if (tag.value.size() >= open.size() + shut.size() && tag.value.starts_with(open) &&
        tag.value.ends_with(shut))
      tag.value = tag.value.substr(open.size(), tag.value.size() - open.size() - shut.size());
}

// `[Name "value"]` at the end of a line, with nothing odd about it. Otherwise `end` is null.
PgnTag read_plain_tag(const char* bracket) {
  PgnTag tag;
  const char* at = bracket + 1;
  for (std::size_t size = 8; size == 8; at += size) {
    const auto bytes = load<Bytes8>(at);
    const Bytes8 others = bytes_outside(bytes | every_byte(0x20), 'a', 'z');
    size = others == 0 ? 8 : first_flagged(others);
    tag.key = extend_key(tag.key, bytes, size);
  }
  if (at[0] != ' ' || at[1] != '"' || at == bracket + 1) return tag;
  const char* close = find_quote_escape_or_control(at + 2);
  if (close[0] != '"' || close[1] != ']' || !is_line_end(close[2])) return tag;
  return {tag.key, {bracket + 1, at}, {at + 2, close}, close + 2};
}

}  // namespace

PgnTag read_tag(const char* at, const char* text_end, std::string& storage) {
  PgnTag tag = read_plain_tag(at);
  if (tag.end != nullptr) [[likely]]
    return tag;

  const char* name = skip_blanks(at + 1);
  at = std::find_if_not(name, text_end, is_tag_name_character);
  tag.name = {name, at};
  tag.key = tag_key(tag.name);
  at = skip_blanks(at);
  if (*at == '"' && !tag.name.empty()) {
    read_quoted(at + 1, text_end, tag, storage);
  } else {
    read_unquoted(at, text_end, tag);
  }
  return tag;
}

}  // namespace plypipe::inline games
