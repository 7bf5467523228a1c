#include "io/display.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "io/encoding.hpp"

namespace plypipe::inline io {
namespace {

bool is_harmful(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069) || (code >= 0xFDD0 && code <= 0xFDEF) ||
         (code & 0xFFFE) == 0xFFFE;
}

std::size_t width_of(char32_t code) {
  return (code >= 0x2E80 && code < 0xFB00) || (code >= 0xFF00 && code <= 0xFF60) || code >= 0x1F300 ? 2 : 1;
}

char32_t take_character(std::string_view& text) {
  const Character first = first_character(text);
  text.remove_prefix(first.size);
  return is_harmful(first.code) ? U'\uFFFD' : first.code;
}

}  // namespace

std::size_t columns_of(std::string_view text) {
  std::size_t columns = 0;
  while (!text.empty()) columns += width_of(take_character(text));
  return columns;
}

std::string printable(std::string_view text, std::size_t columns) {
  const bool fits = columns_of(text) <= columns;
  std::string out;
  for (std::size_t used = 0; !text.empty();) {
    const char32_t code = take_character(text);
    used += width_of(code);
    if (!fits && used >= columns) return out + "…";
    append_character(out, code);
  }
  return out;
}

std::string html_text(std::string_view text) {
  std::string out;
  for (const char c : printable(text)) {
    switch (c) {
      case '&': out += "&amp;"; break;
      case '<': out += "&lt;"; break;
      case '>': out += "&gt;"; break;
      case '"': out += "&quot;"; break;
      case '\'': out += "&#39;"; break;
      default: out += c;
    }
  }
  return out;
}

// Gnuplot runs `commands` and expands @macros before it reads escapes, so all punctuation is written in
// octal. So is a digit after an escape, which some versions would take for its fourth.
std::string gnuplot_string(std::string_view text) {
  // Its SVG terminal copies "&#x" and "]]>" as they are, and it reads "\U+" as a character's number.
  constexpr std::string_view kWordJoiner = "\u2060";
  std::string out = "\"";
  char previous = ' ';
  bool escaped = false;
  for (const char c : printable(text)) {
    if ((previous == '&' && c == '#') || (previous == ']' && c == '>') || (previous == '\\' && c == 'U'))
      out += kWordJoiner;
    escaped = is_digit(c) ? escaped : !is_letter(c) && c != ' ' && (c & 0x80) == 0;
    out += escaped ? fmt::format("\\{:03o}", static_cast<int>(c)) : std::string(1, c);
    previous = c;
  }
  return out + '"';
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string out;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view three = bytes.substr(at, 3);
    unsigned bits = 0;
    for (std::size_t i = 0; i < three.size(); ++i)
      bits |= static_cast<unsigned char>(three[i]) << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i) out += i <= three.size() ? kDigits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return out;
}

std::string with_commas(std::uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::string percent(double share) { return std::isnan(share) ? "-" : fmt::format("{:.1f}%", 100 * share); }

}  // namespace plypipe::inline io
