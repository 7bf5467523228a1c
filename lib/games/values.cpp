#include "games/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <optional>

#include "base/text.hpp"
#include "io/encoding.hpp"

namespace plypipe::inline games {
namespace {

std::optional<std::string_view> replacement(char32_t code) {
  constexpr std::string_view kFigurines = "KQRBNPKQRBNP";
  if (code >= U'♔' && code <= U'♟') return kFigurines.substr(code - U'♔', 1);
  if ((code >= 0x2010 && code <= 0x2015) || code == 0x2212) return "-";
  if (code == 0xFE0E || code == 0xFE0F || code == 0xAD) return "";  // Emoji selectors, the soft hyphen.
  if (is_wide_space(code)) return " ";
  switch (code) {
    case U'½': return "1/2";
    case U'…': return "...";
    case U'×': return "x";
    case U'†': return "+";
    case U'‡': return "#";
    case U'“':
    case U'”':
    case U'„': return "\"";
    case U'’': return "'";
    // The Latin-1 signs are what chess fonts store their evaluation symbols as.
    case U'±':
    case U'²':
    case U'³':
    case U'µ':
    case U'÷':
    case U'Δ':
    case U'‼':
    case U'⁇':
    case U'⁈':
    case U'⁉': return "!";
    default: break;
  }
  const bool is_symbol = code >= 0x2190 && code <= 0x2BFF;
  return is_symbol ? std::optional<std::string_view>("!") : std::nullopt;
}

constexpr int kLargestEval = 1'000'000'000;

// A decimal number times 10^places, rounded. It stays in integers, so 0.29 is exactly 29.
std::optional<std::int64_t> parse_scaled(std::string_view text, int places) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  std::int64_t value = 0;
  std::size_t at = 0;
  for (; at < text.size() && at < 12 && is_digit(text[at]); ++at) value = value * 10 + (text[at] - '0');
  if (text.empty() || text == "." || (at < text.size() && text[at] != '.')) return std::nullopt;
  ++at;
  for (int place = 0; at < text.size() || place < places; ++place, ++at) {
    const char digit = at < text.size() ? text[at] : '0';
    if (!is_digit(digit)) return std::nullopt;
    if (place < places) value = value * 10 + (digit - '0');
    if (place == places && digit >= '5') ++value;
  }
  return negative ? -value : value;
}

std::optional<Eval> parse_eval(std::string_view text, int places) {
  const bool mate = text.starts_with('#');
  const auto value = mate ? parse_scaled(text.substr(1), 0) : parse_scaled(text, places);
  if (!value || std::abs(*value) > kLargestEval) return std::nullopt;
  return Eval{mate ? Eval::Unit::MovesToMate : Eval::Unit::Centipawns, static_cast<std::int32_t>(*value)};
}

std::optional<std::tm> utc_time(double timestamp) {
  constexpr double kFirstMilliseconds = 1e11;  // The year 1973; as seconds it would be 5138.
  const double seconds = timestamp < kFirstMilliseconds ? timestamp : timestamp / 1000;
  if (!(seconds > 0 && seconds < kFirstMilliseconds)) return std::nullopt;
  const auto whole = static_cast<std::time_t>(seconds);
  std::tm parts{};
  gmtime_r(&whole, &parts);
  return parts;
}

// 0 for an unknown part of a date, -1 for a bad one.
int date_part(std::string_view text, int most) {
  if (text.find_first_not_of('?') == std::string_view::npos) return 0;
  const int value = parse_number<int>(text).value_or(-1);
  return value <= most ? value : -1;
}

std::string date_text(int year, int month, int day) {
  if (year <= 0 || month < 0 || day < 0) return {};
  const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  if (month > 0 && day > 0 && !date.ok()) return {};
  std::string text = "????.??.??";
  const auto put = [&text](int value, int last, int digits) {
    for (int i = 0, rest = value; value > 0 && i < digits; ++i, rest /= 10)
      text[last - i] = static_cast<char>('0' + rest % 10);
  };
  put(year, 3, 4);
  put(month, 6, 2);
  put(day, 9, 2);
  return text;
}

// "Sep 22, 2019", "Sun, 22 September 2019 10:00" or "22-Sep-2019".
std::string date_with_month_name(std::string_view text) {
  constexpr std::array<std::string_view, 12> kMonths{"january",   "february", "march",    "april",
                                                     "may",       "june",     "july",     "august",
                                                     "september", "october",  "november", "december"};
  std::string spaced = lower_case(plain_ascii(text));
  std::ranges::replace_if(spaced, [](char c) { return c == ',' || c == '.' || c == '-' || c == '/'; }, ' ');
  int year = 0, month = 0, day = 0;
  for (const std::string_view word : split_words(spaced)) {
    if (word.find(':') != std::string_view::npos) continue;  // The time.
    const std::string_view digits = word.substr(0, word.find_first_not_of("0123456789"));
    if (year == 0 && digits.size() == 4) year = date_part(digits, 9999);
    if (digits.size() == 1 || digits.size() == 2) day = day == 0 ? date_part(digits, 31) : -1;
    for (int i = 0; i < 12; ++i)
      if (word.size() >= 3 && kMonths[i].starts_with(word)) month = month == 0 ? i + 1 : -1;
  }
  return month == 0 ? std::string() : date_text(year, month, day);
}

}  // namespace

bool is_wide_space(char32_t code) {
  return code == 0xA0 || (code >= 0x2000 && code <= 0x200F) || (code >= 0x2028 && code <= 0x202F) ||
         code == 0x2060 || code == 0x3000 || code == 0xFEFF;
}

std::string plain_ascii(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    auto [code, size] = first_character(text);
    if (code >= U'！' && code <= U'～') code -= U'！' - U'!';  // Full-width forms.
    if (const auto ascii = code < 0x80 ? std::nullopt : replacement(code)) {
      plain += *ascii;
    } else {
      append_character(plain, code);
    }
    text.remove_prefix(size);
  }
  return plain;
}

bool means_unknown(std::string_view text) { return text.find_first_not_of('?') == std::string_view::npos; }

std::optional<Result> parse_result(std::string_view text) {
  if (text == "1-0") return Result::WhiteWins;
  if (text == "0-1") return Result::BlackWins;
  if (text == "1/2-1/2") return Result::Draw;
  if (text == "*") return Result::Unknown;

  std::string plain;
  for (const char c : plain_ascii(text))
    if (!is_space(c)) plain += c == ':' ? '-' : c == ',' ? '.' : c;
  if (plain == "1-0") return Result::WhiteWins;
  if (plain == "0-1") return Result::BlackWins;
  if (plain == "1/2-1/2" || plain == "1/2" || plain == "0.5-0.5") return Result::Draw;
  return std::nullopt;
}

std::optional<Result> parse_winner(std::string_view text) {
  std::string word = lower_case(plain_ascii(text));
  if (word.ends_with('.')) word.pop_back();
  if (word == "white" || word == "w") return Result::WhiteWins;
  if (word == "black" || word == "b") return Result::BlackWins;
  if (word == "draw" || word == "d") return Result::Draw;
  return std::nullopt;
}

std::optional<int> parse_rating(std::string_view text) {
  constexpr int kHighest = 9999;
  text = trim(text);
  if (text.ends_with('?')) text.remove_suffix(1);
  std::optional<double> value = parse_number<int>(text);
  if (!value) {
    std::string plain = plain_ascii(text);
    // No rating is below 10, so a mark after the first of four digits separates thousands.
    const bool grouped =
        plain.size() >= 5 && !is_digit(plain[1]) && plain.find_first_of("eE") == std::string::npos;
    if (grouped) plain.erase(1, 1);
    for (char& c : plain) c = c == ',' ? '.' : c;
    value = parse_number<double>(trim(plain));
  }
  if (!value || !(*value >= 1 && *value <= kHighest)) return std::nullopt;
  return static_cast<int>(std::lround(*value));
}

std::string parse_date(std::string_view text, DateOrder order) {
  std::array<std::string_view, 3> parts;
  std::size_t count = 0, at = 0;
  for (text = trim(text); count < parts.size() && at < text.size(); ++at) {
    const std::size_t begin = at;
    while (at < text.size() && (is_digit(text[at]) || text[at] == '?')) ++at;
    parts[count++] = text.substr(begin, at - begin);
    const bool separated = at == text.size() || text[at] == '.' || text[at] == '-' || text[at] == '/';
    if (at == begin || (!separated && count < parts.size())) return date_with_month_name(text);
  }
  if (count == 1 && parts[0].size() == 8) parts = {text.substr(0, 4), text.substr(4, 2), text.substr(6, 2)};
  if (parts[0].size() == 4)
    return date_text(date_part(parts[0], 9999), date_part(parts[1], 12), date_part(parts[2], 31));
  if (parts[2].size() != 4) return {};

  const int year = date_part(parts[2], 9999);
  std::string day_first = date_text(year, date_part(parts[1], 12), date_part(parts[0], 31));
  std::string month_first = date_text(year, date_part(parts[0], 12), date_part(parts[1], 31));
  if (order == DateOrder::DayFirst) return day_first;
  if (order == DateOrder::MonthFirst || day_first.empty()) return month_first;
  const bool dotted = order == DateOrder::Usual && text[parts[0].size()] == '.';
  return dotted || month_first.empty() || month_first == day_first ? day_first : std::string();
}

std::string date_of_timestamp(double timestamp) {
  const auto time = utc_time(timestamp);
  return time ? date_text(time->tm_year + 1900, time->tm_mon + 1, time->tm_mday) : "";
}

std::string time_of_timestamp(double timestamp) {
  const auto time = utc_time(timestamp);
  return time ? fmt::format("{:02}:{:02}:{:02}", time->tm_hour, time->tm_min, time->tm_sec) : "";
}

std::optional<ClockTime> parse_clock(std::string_view text) {
  std::int64_t minutes = 0;
  for (int colons = 0; colons < 2; ++colons) {
    std::size_t size = 0;
    std::int64_t part = 0;
    for (; size < text.size() && size < 6 && is_digit(text[size]); ++size)
      part = part * 10 + (text[size] - '0');
    if (size == 0 || size == text.size() || text[size] != ':') break;
    minutes = minutes * 60 + part;
    text.remove_prefix(size + 1);
  }
  const auto milliseconds = parse_scaled(text, 3);
  if (!milliseconds || *milliseconds < 0) return std::nullopt;
  return ClockTime(minutes * 60'000 + *milliseconds);
}

std::optional<ClockTime> clock_of_seconds(double seconds) {
  if (!(seconds >= 0 && seconds < 1e12)) return std::nullopt;
  return ClockTime(std::llround(seconds * 1000));
}

std::optional<Eval> parse_pawns_eval(std::string_view text) { return parse_eval(text, 2); }

std::optional<Eval> parse_centipawns_eval(std::string_view text) { return parse_eval(text, 0); }

Eval eval_of_score(int score, int mate) {
  const int plies = mate - std::abs(score), moves = (plies + 1) / 2;
  if (plies < 0 || plies >= 1000) return {.for_white = score};
  return {Eval::Unit::MovesToMate, score > 0 ? moves : -moves};
}

Eval for_white(Eval eval, Color side) {
  return {eval.unit, side == White ? eval.for_white : -eval.for_white};
}

bool has_fraction(std::string_view number) {
  const auto value = parse_number<double>(trim(number));
  return value && *value != std::floor(*value);
}

}  // namespace plypipe::inline games
