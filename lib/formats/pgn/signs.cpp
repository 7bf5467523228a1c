#include "formats/pgn/signs.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "games/values.hpp"
#include "io/encoding.hpp"

namespace plypipe::inline formats {
namespace {

struct Spelling {
  std::string_view text;
  std::uint8_t number;
};

// A spelling stands before any that it ends in. The Latin-1 signs are those of chess fonts.
constexpr Spelling kSpellings[] = {
    {"+--", 20}, {"--+", 21}, {"+/=", 14}, {"=/+", 15}, {"+/-", 16}, {"-/+", 17}, {"=/∞", 44}, {"=∞", 44},
    {"+=", 14},  {"=+", 15},  {"+-", 18},  {"-+", 19},  {"+−", 18},  {"−+", 19},  {"+–", 18},  {"–+", 19},
    {"!!", 3},   {"??", 4},   {"!?", 5},   {"?!", 6},   {"!", 1},    {"?", 2},    {"=", 10},   {"~", 13},
    {"‼", 3},    {"⁇", 4},    {"⁉", 5},    {"⁈", 6},    {"□", 7},    {"∞", 13},   {"÷", 13},   {"⩲", 14},
    {"²", 14},   {"⩱", 15},   {"³", 15},   {"±", 16},   {"∓", 17},   {"µ", 17},   {"⨀", 22},   {"⟳", 32},
    {"↑", 36},   {"→", 40},   {"⇆", 132},  {"⊕", 138},  {"∆", 140},  {"Δ", 140},  {"⌓", 142},
};

constexpr Sign kNovelty{146};

}  // namespace

WrittenSigns signs_ending(std::string_view word) {
  if (word == "N" || word == "TN") return {{kNovelty}};
  if (word.starts_with('$')) {
    const auto number = parse_number<std::uint16_t>(word.substr(1));
    return number ? WrittenSigns{{Sign{*number}}} : WrittenSigns{};
  }
  std::string utf8;
  append_utf8(utf8, word);
  WrittenSigns found;
  for (std::string_view rest = utf8; !rest.empty();) {
    const auto* known =
        std::ranges::find_if(kSpellings, [rest](auto one) { return rest.ends_with(one.text); });
    if (known != std::end(kSpellings)) {
      found.signs.insert(found.signs.begin(), Sign{known->number});
      rest.remove_suffix(known->text.size());
      continue;
    }
    std::size_t start = rest.size() - 1;
    while ((rest[start] & 0xC0) == 0x80) --start;
    const std::string plain = plain_ascii(rest.substr(start));
    if (plain == "!") found.others.insert(0, rest.substr(start));
    if (plain != "!" && plain != "+" && plain != "#") break;
    rest = rest.substr(0, start);
  }
  return found;
}

}  // namespace plypipe::inline formats
