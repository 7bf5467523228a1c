#include "formats/fields.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/error.hpp"
#include "base/text.hpp"

namespace plypipe::inline formats {
namespace {

struct Entry {
  Column column;
  std::string_view names;  // The surest first. Ours is spelt as in the record.
  std::string_view tag = {};
};

constexpr Entry kEntries[] = {
    {Column::Moves,
     "moves movetext movessan movesuci sanmoves ucimoves san uci an movelist transcript pgn pgntext gamepgn "
     "game "
     "text"},
    {Column::Id, "id gameid", "GameId"},
    {Column::White,
     "white playerswhiteusername playerswhiteuserid playerswhitename whiteusername whitename whiteplayer "
     "whiteid playerwhite",
     "White"},
    {Column::Black,
     "black playersblackusername playersblackuserid playersblackname blackusername blackname blackplayer "
     "blackid playerblack",
     "Black"},
    {Column::WhiteElo, "white_elo whiterating playerswhiterating welo elowhite ratingwhite", "WhiteElo"},
    {Column::BlackElo, "black_elo blackrating playersblackrating belo eloblack ratingblack", "BlackElo"},
    {Column::WhiteTitle, "whitetitle playerswhiteusertitle", "WhiteTitle"},
    {Column::BlackTitle, "blacktitle playersblackusertitle", "BlackTitle"},
    {Column::WhiteRatingDiff, "whiteratingdiff playerswhiteratingdiff", "WhiteRatingDiff"},
    {Column::BlackRatingDiff, "blackratingdiff playersblackratingdiff", "BlackRatingDiff"},
    {Column::WhiteLevel, "playerswhiteailevel"},
    {Column::BlackLevel, "playersblackailevel"},
    {Column::Result, "result winner outcome gameresult myresult playerresult userresult"},
    {Column::WhiteResult, "whiteresult resultwhite"},
    {Column::BlackResult, "blackresult resultblack"},
    {Column::Status, "victorystatus status"},
    {Column::Termination, "termination", "Termination"},
    {Column::Date, "date createdat endtime"},
    {Column::UtcDate, "utcdate", "UTCDate"},
    {Column::TimeControl, "time_control clockinitial initialtime basetime"},
    {Column::Minutes, "incrementcode timeincrement minutes"},
    {Column::Increment, "clockincrement increment"},
    {Column::Eco, "eco openingeco openingcode", "ECO"},
    {Column::Opening, "opening openingname openingfullname", "Opening"},
    {Column::Start, "initialfen initialsetup startfen startingfen"},
    {Column::Fen, "fen epd position"},
    {Column::Variant, "variant rules", "Variant"},
    {Column::Chess960, "chess960"},
    {Column::Clocks, "clocks"},
    {Column::Evals, "evals"},
    {Column::Analysis, "analysis"},
    {Column::Tags, "tags"},
    {Column::Notes, "ply_notes"},
    {Column::UserKeys, "user_keys"},
    {Column::Link, "link url", "Link"},
    {Column::Rated, "rated"},
    {Column::Perf, "perf"},
    {Column::Speed, "speed"},
    {Column::Color, "color colour playercolor playercolour usercolor mycolor mycolour playedas side"},
    {Column::Player, "player playername username user"},
    {Column::Opponent, "opponent opponentname opponentusername"},
    {Column::Rating,
     "rating playerrating userrating myrating playerelo myelo activeelo moverelo elo puzzlerating"},
    {Column::OpponentRating, "opponentrating opponentelo"},
    {Column::PuzzleId, "puzzleid", "PuzzleId"},
    {Column::Score, "eval evaluation score barevalue"},
    {Column::Centipawns, "cp centipawns"},
    {Column::Pawns, "pawns"},
    {Column::Mate, "mate"},
    {Column::BestMove, "bestmove bm move line"},
    {Column::Solution, "puzzlesolution"},
    {Column::Ply, "ply plynumber plyindex movenumber movenum moveno moveindex"},
    {Column::Depth, "depth"},
    {Column::Ignored, "none unnamed0 index turns"},  // A data frame's index, and the number of plies.
};

constexpr std::array<std::string_view, 18> kOwnNames{
    "id",  "white",    "black", "white_elo", "black_elo", "result", "date", "time_control", "termination",
    "eco", "chess960", "fen",   "moves",     "clocks",    "evals",  "tags", "eval",         "ply_notes"};

std::string key_of(std::string_view name) {
  std::string key;
  for (const char c : name)
    if (is_letter(c) || is_digit(c)) key += to_lower(c);
  return key;
}

Meaning usual_meaning(std::string_view name) {
  static const auto all = [] {
    std::unordered_map<std::string, Meaning> meanings{{"", {Column::Ignored}}};
    for (const Entry& entry : kEntries)
      for (int rank = 0; const std::string_view word : split_words(entry.names))
        meanings[key_of(word)] = {.column = entry.column, .rank = ++rank, .tag = entry.tag};
    return meanings;
  }();
  const auto found = all.find(key_of(name));
  if (found == all.end()) return {};
  Meaning meaning = found->second;
  meaning.own = is_own_name(name);
  return meaning;
}

bool same_name(std::string_view a, std::string_view b) {
  return trim(a) == trim(b) || (!key_of(a).empty() && key_of(a) == key_of(b));
}

}  // namespace

bool is_own_name(std::string_view name) { return find_name(kOwnNames, name).has_value(); }

std::optional<Eval> for_white(Eval score, Color mover, Viewpoint viewpoint) {
  if (viewpoint == Viewpoint::Unknown && mover == Black && score.for_white != 0) return std::nullopt;
  return for_white(score, viewpoint == Viewpoint::OfMover ? mover : White);
}

FieldNames::FieldNames(const std::vector<std::pair<std::string, std::string>>& choices) {
  for (const auto& [name, column] : choices) {
    Meaning meaning = usual_meaning(name);
    const std::string key = key_of(name);
    const bool is_side = key == "forwhite" || key == "formover",
               is_order = key == "dayfirst" || key == "monthfirst";
    if (is_side) conventions.scores = key == "forwhite" ? Viewpoint::OfWhite : Viewpoint::OfMover;
    if (is_order) conventions.dates = key == "dayfirst" ? DateOrder::DayFirst : DateOrder::MonthFirst;
    if (is_side || is_order) {
      // These say how to read a column, and what it is only if nothing else does.
      const auto uses = std::ranges::count(choices, column, &std::pair<std::string, std::string>::second);
      if (uses > 1 || column == "comments" || usual_meaning(column).column != Column::Unknown) continue;
      meaning.column = is_side ? Column::Score : Column::Date;
    }
    if (meaning.column == Column::Unknown || key.empty())
      throw UsageError(excerpt(name) + " is no field; the usual ones are " + join(kOwnNames, ", "));
    chosen_.emplace_back(column, Meaning{.column = meaning.column, .tag = meaning.tag});
  }
}

Meaning FieldNames::meaning_of(std::string_view name, bool surveyed) const {
  for (const auto& [settled, column] : settled_)
    if (surveyed && settled == name) return {column};
  for (const auto& [column, meaning] : chosen_)
    if (same_name(column, name)) return meaning;
  return usual_meaning(name);
}

std::string FieldNames::first_missing(const std::vector<std::string>& names) const {
  for (const auto& choice : chosen_)
    if (std::ranges::none_of(names, [&](const std::string& name) { return same_name(name, choice.first); }))
      return choice.first;
  return {};
}

}  // namespace plypipe::inline formats
