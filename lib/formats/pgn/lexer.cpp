#include "formats/pgn/lexer.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "base/text.hpp"
#include "games/values.hpp"
#include "io/encoding.hpp"

namespace plypipe::inline formats {
namespace {

using Kind = PgnToken::Kind;

bool is_seven_bit(char c) { return static_cast<unsigned char>(c) < 0x80; }
bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

const char* skip_name(const char* at) {
  while (is_tag_name_character(*at)) ++at;
  return at;
}

// The size of the character at `at` if it is white space within a line, or else 0.
std::size_t space_size(const char* at) {
  if (is_seven_bit(*at)) return (*at <= ' ' && !is_line_end(*at)) || *at == ',' ? 1 : 0;
  const auto [code, size] = first_character({at, 4});
  return is_wide_space(code) ? size : 0;
}

const char* first_tag_in(std::string_view text) {
  for (std::size_t at = 0; (at = text.find('[', at)) != std::string_view::npos; ++at)
    if (starts_quoted_tag(&text[at])) return &text[at];
  return nullptr;
}

bool is_mark(std::string_view word) {
  if (word == "--") return false;
  return word.find_first_not_of("+-=/!?#~<>&._`") == std::string_view::npos || word == "e.p." ||
         word == "e.p" || word == "ep" || word == "TN" || word.starts_with("```");
}

// Curly quotes, in UTF-8 and in Windows-1252, and straight ones after a no-break space.
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kOtherQuotes{
    {{"“", "”"}, {"„", "“"}, {"\x93", "\x94"}, {"'", "'"}, {"\u00A0\"", "\""}, {"\xA0\"", "\""}}};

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
    if (close == nullptr && starts_quoted_tag(at) && std::strchr(at, '"')[1] != ']') {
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
  if (const char* joined = first_tag_in({value, close})) {
    tag.whole = false;
    tag.end = joined;
    return;
  }
  tag.whole = *close == ']' && !tag.name.empty();
  tag.end = *close == ']' ? close + 1 : close;
  tag.value = trim({value, close});
  for (const auto& [open, shut] : kOtherQuotes)
    if (tag.value.size() >= open.size() + shut.size() && tag.value.starts_with(open) &&
        tag.value.ends_with(shut))
      tag.value = tag.value.substr(open.size(), tag.value.size() - open.size() - shut.size());
}

// `[Name "value"]` at the end of a line, with nothing odd about it. False for any other.
bool read_plain_tag(const char* bracket, PgnTag& tag) {
  const char* at = bracket + 1;
  for (std::size_t size = 8; size == 8; at += size) {
    const auto bytes = load<Bytes8>(at);
    const Bytes8 others = bytes_outside(bytes | every_byte(0x20), 'a', 'z');
    size = others == 0 ? 8 : first_flagged(others);
    tag.key = extend_key(tag.key, bytes, size);
  }
  if (at[0] != ' ' || at[1] != '"' || at == bracket + 1) return false;
  const char* close = find_quote_escape_or_control(at + 2);
  if (close[0] != '"' || close[1] != ']' || !is_line_end(close[2])) return false;
  tag.name = {bracket + 1, at};
  tag.value = {at + 2, close};
  tag.end = close + 2;
  return true;
}

[[gnu::noinline]] PgnTag read_odd_tag(const char* at, const char* text_end, std::string& storage) {
  PgnTag tag;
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

}  // namespace

bool starts_quoted_tag(const char* text) {
  if (*text != '[') return false;
  const char* name = skip_blanks(text + 1);
  return is_letter(*name) && *skip_blanks(skip_name(name)) == '"';
}

PgnToken PgnLexer::take(Kind kind, const char* stop) {
  const PgnToken token{kind, at_, {at_, stop}};
  at_ = stop;
  return token;
}

const char* PgnLexer::line_end(const char* from) const { return std::find_if(from, end_, is_line_end); }

// Whether the text stops here in mid-line, at its end or because another file was joined on.
bool PgnLexer::is_cut_at(const char* place) const { return place == end_ || starts_quoted_tag(place); }

[[gnu::noinline]] PgnToken PgnLexer::next() {
  while (at_ < end_) {
    if (const std::size_t size = space_size(at_)) {
      at_ += size;
      continue;
    }
    const std::string_view before(begin_, at_);
    switch (*at_) {
      case '\n':
      case '\r': return take(Kind::LineEnd, at_ + 1);
      case ';': return take(Kind::Comment, line_end(at_));
      case '{': return brace_comment();
      case '[': return bracket();
      case '(': return take(Kind::Open, at_ + 1);
      case ')': return take(Kind::Close, at_ + 1);
      case '*': return take(Kind::Result, at_ + 1);
      case '$': return take(Kind::Mark, std::find_if_not(at_ + 1, end_, is_digit));
      case '.': return take(Kind::Mark, at_ + 1);
      case '%':
        if (!before.empty() && !is_line_end(before.back()) && !before.ends_with(kByteOrderMark))
          return word();
        at_ = line_end(at_);
        continue;
      default: break;
    }
    // "W12." and "B12." number the moves of each side.
    if (is_one_of(*at_, "WB") && is_digit(at_[1]) && *std::find_if_not(at_ + 1, end_, is_digit) == '.') {
      const char* side = at_++;
      PgnToken number = numeral();
      number.begin = side;
      return number;
    }
    if (is_digit(*at_)) return numeral();
    const auto [code, size] = first_character({at_, 4});
    if (code == U'…') return take(Kind::Mark, at_ + size);
    return code == U'½' ? numeral() : word();
  }
  return {Kind::End, end_};
}

// A comment may quote tags. But if it never closes, or if another comment opens after such a tag, then
// the file was cut here and joined to another, and the next game starts at that tag.
PgnToken PgnLexer::brace_comment() {
  const std::string_view ahead = std::string_view(at_, end_).substr(0, kLargestGame);
  const std::size_t close = ahead.find('}');
  if (close == std::string_view::npos) {
    starved_ = starved_ || (text_end_ == TextEnd::More && ahead.size() < kLargestGame);
    const char* tag = first_tag_in({at_, end_});
    return take(Kind::UnclosedComment, tag != nullptr ? tag : end_);
  }
  if (std::cmp_greater(close, kShortComment))
    if (const char* tag = first_tag_in(ahead.substr(0, ahead.rfind('{', close))))
      return take(Kind::UnclosedComment, tag);
  return take(Kind::Comment, at_ + close + 1);
}

PgnToken PgnLexer::bracket() {
  if (at_[1] == '%' || at_[1] == '#') {  // A command or a diagram that has lost its braces.
    const char* close = std::find_if(at_, end_, [](char c) { return c == ']' || is_line_end(c); });
    if (*close == ']') return take(Kind::Comment, close + 1);
  }
  // Forums wrap a game in [pgn] and [/pgn].
  if (equal_ignoring_case({at_, 6}, "[/pgn]")) return take(Kind::Mark, at_ + 6);
  if (equal_ignoring_case({at_, 5}, "[pgn]")) return {Kind::Tag, at_};
  const bool cut_tag = is_cut_at(skip_blanks(skip_name(at_ + 1)));
  return starts_quoted_tag(at_) || cut_tag ? PgnToken{Kind::Tag, at_} : word();
}

const char* PgnLexer::word_end(const char* from) const {
  const char* at = from + first_character({from, 4}).size;
  while (at < end_ && space_size(at) == 0 && !is_line_end(*at)) {
    const bool promotion =
        *at == '(' && is_one_of(at[-1], "18=") && is_one_of(at[1], "QRBNqrbn") && at[2] == ')';
    if (!promotion && is_one_of(*at, "{}()[;$*")) break;
    if (is_digit(*at) && is_one_of(at[-1], "+#!?")) break;  // "Qh7#1-0"
    at += promotion ? 3 : first_character({at, 4}).size;
  }
  return at;
}

// A result, a move number, or castling written with zeros.
PgnToken PgnLexer::numeral() {
  const char* digits_end = std::find_if_not(at_, end_, is_digit);
  const bool plain_number = *digits_end == '.' && !is_digit(digits_end[1]);
  if (!plain_number && digits_end - at_ <= 1 && is_one_of(*at_, "01\xC2\xBD")) {
    // The longest spelling first: "1/2 - 1/2" has three words, and begins with a result of one.
    std::array<const char*, 3> stops{};
    const char* from = at_;
    for (const char*& stop : stops) {
      stop = from < end_ && !is_line_end(*from) ? word_end(from) : from;
      from = skip_blanks(*stop == ',' ? stop + 1 : stop);
    }
    for (const char* stop : {stops[2], stops[1], stops[0]}) {
      std::string_view text(at_, stop);
      if (text.ends_with('.')) text.remove_suffix(1);
      const auto result = text.size() <= 16 ? parse_result(text) : std::nullopt;
      if (!result) continue;
      PgnToken token = take(Kind::Result, stop);
      token.result = *result;
      return token;
    }
  }
  const std::string_view digits(at_, digits_end);
  const bool dashed = *digits_end == '-' || *digits_end == ':';
  // Digits before a cut may be half a number or half a result.
  if (digits.find_first_not_of('0') == std::string_view::npos || is_cut_at(digits_end) ||
      *digits_end == '/' || (dashed && !is_letter(*skip_blanks(digits_end + 1))))
    return word();
  return take(Kind::Number, dashed ? digits_end + 1 : digits_end);
}

PgnToken PgnLexer::word() {
  PgnToken token = take(Kind::Word, word_end(at_));
  if (!is_ascii(token.text)) token.text = plain_ = plain_ascii(token.text);
  if (token.text == "N") token.kind = Kind::Novelty;
  if (is_mark(token.text)) token.kind = Kind::Mark;
  return token;
}

void read_tag(const char* at, const char* text_end, std::string& storage, PgnTag& tag) {
  if (!read_plain_tag(at, tag)) tag = read_odd_tag(at, text_end, storage);
}

}  // namespace plypipe::inline formats
