#include "games/typography.hpp"

#include <optional>

#include "io/encoding.hpp"

namespace plypipe {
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

}  // namespace plypipe
