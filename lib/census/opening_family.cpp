#include "census/opening_family.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/text.hpp"
#include "games/values.hpp"

namespace plypipe::census {
namespace {

// From "NAME=OTHER=OTHER|NAME=OTHER" to the NAME of each.
std::unordered_map<std::string_view, std::string_view> synonyms(std::string_view list) {
  std::unordered_map<std::string_view, std::string_view> names;
  for (const std::string_view entry : split(list, '|'))
    for (const std::string_view other : split(entry, '=')) names[other] = entry.substr(0, entry.find('='));
  return names;
}

constexpr std::string_view kSpellings =
    "Alekhine=Alekhine's|Anderssen's=Anderssen|Barnes=Barnes'|Bird=Bird's|Bishop's=Bishops=Bishop’s|"
    "Carr=Carr's|Center=Centre|Countergambit=Counter-gambit=Counter-Gambit|Declined=Refused|Defense=Defence|"
    "Döry=Doery|Grob=Grob's|Grünfeld=Gruenfeld=Grunfeld|King's=Kings=King’s|Kádas=Kadas|"
    "Neo-Grünfeld=Neo-Gruenfeld=Neo-Grunfeld|Nimzo-Larsen=Nimzovich-Larsen=Nimzowitsch-Larsen|"
    "Nimzowitsch=Nimzovich|Owen=Owen's|Petrov's=Petrov=Petroff=Petroff's|Philidor=Philidor's|"
    "Queen's=Queens=Queen’s|Réti=Reti|Semi-Slav=Semi-slav|Trompowsky=Trompovsky";

constexpr std::string_view kFamilies =
    "Alekhine Defense=Alekhine|Benko Gambit=Benko|Benoni Defense=Benoni|Bird Opening=Bird|"
    "Blackmar-Diemer Gambit=Blackmar-Diemer|Bogo-Indian Defense=Bogo-Indian|Budapest Defense=Budapest|"
    "Caro-Kann Defense=Caro-Kann|Catalan Opening=Catalan|Clemenz Opening=Clemenz|"
    "Czech Benoni Defense=Czech Benoni|Dutch Defense=Dutch|Elephant Gambit=QP Countergambit|"
    "English Opening=English|Englund Gambit Declined=Englund Gambit Complex Declined|"
    "Englund Gambit=Englund Gambit Complex|Four Knights Game=Four Knights|French Defense=French|"
    "Grob Opening=Grob=Grob Attack|Grünfeld Defense=Grünfeld|Indian Defense=Indian Game|"
    "Italian Game=Italian|King's Gambit Accepted=KGA|King's Gambit Declined=KGD|"
    "King's Indian Defense=King's Indian|King's Pawn Game=King's Pawn=King's Pawn Opening=KP|"
    "Latvian Gambit=Latvian=Latvian Countergambit|Modern Defense=Modern=Robatsch Defense|"
    "Neo-Grünfeld Defense=Neo-Grünfeld|Nimzo-Indian Defense=Nimzo-Indian|Old Benoni Defense=Old Benoni|"
    "Old Indian Defense=Old Indian|Petrov's Defense=Petrov's=Russian Game|Philidor Defense=Philidor|"
    "Pirc Defense=Pirc|Polish Opening=Polish|Ponziani Opening=Ponziani|Queen's Gambit Accepted=QGA|"
    "Queen's Gambit Declined=QGD|Queen's Indian Defense=Queen's Indian|"
    "Queen's Pawn Game=Queen's Pawn=Queen's Pawn Opening|"
    "Ruy Lopez=Spanish=Spanish Game=Spanish Opening=Ruy Lopez Opening|Réti Opening=Réti|"
    "Scandinavian Defense=Scandinavian|Scotch Game=Scotch=Scotch Opening|"
    "Semi-Slav Defense=Semi-Slav=QGD Semi-Slav|Sicilian Defense=Sicilian|"
    "Slav Defense Accepted=QGD Slav Accepted|Slav Defense=Slav=QGD Slav=QGD Slav Defense|"
    "Three Knights Opening=Three Knights=Three Knights Game|Two Knights Defense=Two Knights|"
    "Van Geet Opening=Dunst=Dunst Opening|Vienna Game=Vienna";

// With capitals, and without what stands in brackets or after "with".
std::string respelled(std::string_view name) {
  static const auto spellings = synonyms(kSpellings);
  std::string out;
  bool in_brackets = false;
  for (const std::string_view given : split_words(name)) {
    if (given == "with" && !out.empty()) break;
    in_brackets |= given.starts_with('(') && !out.empty();
    if (std::exchange(in_brackets, in_brackets && !given.ends_with(')'))) continue;
    std::string word(given);
    if (is_letter(word.front())) word.front() = static_cast<char>(to_lower(word.front()) - 'a' + 'A');
    const auto usual = spellings.find(word);
    out.append(out.empty() ? "" : " ").append(usual == spellings.end() ? word : usual->second);
  }
  return out;
}

}  // namespace

std::string opening_of(const Game& game) {
  static const auto families = synonyms(kFamilies);
  std::string_view given = game.tag("Opening");
  const auto ends_family = [](char c) { return c == ':' || c == ',' || c == '|' || c == '#'; };
  given = trim(given.substr(0, std::ranges::find_if(given, ends_family) - given.begin()));
  if (means_unknown(given)) return game.eco;
  if (const auto known = families.find(given); known != families.end()) return std::string(known->second);
  const std::string name = respelled(given);
  const auto known = families.find(name);
  return known == families.end() ? name : std::string(known->second);
}

}  // namespace plypipe::census
