#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace plypipe::inline formats {

enum class Language : std::uint8_t { English, German, French, Spanish, Italian, Dutch };
inline constexpr std::array<std::string_view, 6> kLanguageNames{"english", "german",  "french",
                                                                "spanish", "italian", "dutch"};

// The move with English piece letters. Nothing if it has a capital that the language does not use.
inline std::optional<std::string> in_english(std::string_view move, Language language) {
  constexpr std::array<std::string_view, 6> kLetters{"KQRBNO", "KDTLSO", "RDTFCO",
                                                     "RDTACO", "RDTACO", "KDTLPO"};
  std::string english(move);
  for (char& c : english) {
    if (c < 'A' || c > 'Z') continue;
    const std::size_t piece = kLetters[static_cast<std::size_t>(language)].find(c);
    if (piece == std::string_view::npos) return std::nullopt;
    c = kLetters[0][piece];
  }
  return english;
}

}  // namespace plypipe::inline formats
