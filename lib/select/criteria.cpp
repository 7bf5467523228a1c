#include "select/criteria.hpp"

#include <algorithm>
#include <bit>

#include "base/error.hpp"
#include "base/text.hpp"
#include "chess/notation.hpp"
#include "io/encoding.hpp"

namespace plypipe::select {
namespace {

template <class T>
bool listed(const std::vector<T>& list, const T& value) {
  return std::find(list.begin(), list.end(), value) != list.end();
}

bool within(const std::optional<Range>& range, std::optional<int> value) {
  return !range || (value && range->holds(*value));
}

bool fits(Presence wanted, bool present) {
  return wanted == Presence::Any || (wanted == Presence::Only) == present;
}

bool names_one_of(const std::vector<std::string>& names, const std::string& player) {
  return listed(names, fold_case(player));
}

// A date such as 1858.??.?? is in the range only if every day that it could be is.
bool date_within(const PrefixRange& range, std::string_view date) {
  if (date.empty()) return false;
  const std::size_t known = std::min(date.find(".??"), date.size());
  const auto completed = [&](std::string_view model) {
    return std::string(date.substr(0, known)).append(model.substr(known));
  };
  return range.holds(completed("0000.01.01")) && range.holds(completed("0000.12.31"));
}

template <class Pattern>
bool reaches_any(const Game& game, const std::vector<Pattern>& patterns) {
  const auto fits_any = [&](const Position& position) {
    return std::any_of(patterns.begin(), patterns.end(),
                       [&](const Pattern& pattern) { return pattern.fits(position); });
  };
  Position position = game.start;
  for (const Move move : game.moves) {
    if (fits_any(position)) return true;
    position.play(move);
  }
  return fits_any(position);
}

bool has_tags(const Game& game, const std::vector<TagPattern>& tags) {
  return std::all_of(tags.begin(), tags.end(), [&](const TagPattern& one) {
    return std::any_of(tags.begin(), tags.end(),
                       [&](const TagPattern& other) { return other.name == one.name && other.fits(game); });
  });
}

}  // namespace

std::string value_of_tag(const Game& game, std::string_view lower_name) {
  const auto rating = [](std::optional<int> elo) { return elo ? std::to_string(*elo) : ""; };
  if (lower_name == "gameid") return game.id;
  if (lower_name == "white") return game.white;
  if (lower_name == "black") return game.black;
  if (lower_name == "whiteelo") return rating(game.white_elo);
  if (lower_name == "blackelo") return rating(game.black_elo);
  if (lower_name == "result") return std::string(result_text(game.result));
  if (lower_name == "date" && !game.date.empty()) return game.date;
  if (lower_name == "timecontrol") return game.time_control;
  if (lower_name == "termination") return game.termination;
  if (lower_name == "eco") return game.eco;
  if (lower_name == "variant") return game.start.chess960() ? "Chess960" : "Standard";
  if (lower_name == "fen") return game.start.is_standard_start() ? "" : to_fen(game.start);
  for (const Tag& tag : game.tags)
    if (equal_ignoring_case(tag.name, lower_name)) return tag.value;
  return {};
}

PositionPattern::PositionPattern(std::string_view fen) : fields(split_words(fen).size()) {
  // A board alone must be possible with one side or the other to move.
  const std::string text(trim(fen));
  for (const char* side : {" w", " b"}) {
    try {
      position = parse_fen(fields == 1 ? text + side : text);
      return;
    } catch (const Error& error) {
      if (side[1] == 'b') throw UsageError(error.what());
    }
  }
}

bool PositionPattern::fits(const Position& other) const {
  if (other.pieces(White) != position.pieces(White) || other.pieces(Black) != position.pieces(Black))
    return false;
  for (const PieceType type : {Pawn, Knight, Bishop, Rook, Queen})
    if (other.pieces(type) != position.pieces(type)) return false;
  return (fields < 2 || other.mover() == position.mover()) &&
         (fields < 3 || other.castling_rooks() == position.castling_rooks());
}

MaterialPattern::MaterialPattern(std::string_view text) {
  const std::string lower = lower_case(trim(text));
  const auto sides = split(lower, 'v');
  bool understood = sides.size() == 2;
  for (std::size_t side = 0; side < 2 && understood; ++side) {
    for (const char letter : sides[side]) {
      const std::size_t type = kPieceLetters.substr(6).find(letter);
      understood = understood && type != std::string_view::npos;
      if (understood) ++counts[side][type];
      ++total;
    }
    understood = understood && counts[side][King] == 1;
  }
  if (!understood) throw UsageError(excerpt(text) + " is not the material of two sides, such as KRPvKR");
}

bool MaterialPattern::fits(const Position& position) const {
  if (std::popcount(position.occupied()) != total) return false;
  const auto has = [&](Color color, const std::array<int, 6>& wanted) {
    for (const PieceType type : {Pawn, Knight, Bishop, Rook, Queen})
      if (std::popcount(position.pieces(color, type)) != wanted[type]) return false;
    return true;
  };
  return (has(White, counts[0]) && has(Black, counts[1])) || (has(Black, counts[0]) && has(White, counts[1]));
}

TagPattern::TagPattern(std::string_view text) {
  const std::size_t sign = std::min(text.find_first_of("=~"), text.size());
  name = lower_case(trim(text.substr(0, sign)));
  value = fold_case(trim(text.substr(std::min(sign + 1, text.size()))));
  whole = text.substr(sign).starts_with('=');
  if (name.empty()) throw UsageError(excerpt(text) + " is not of the form NAME=VALUE, NAME~PART or NAME");
}

bool TagPattern::fits(const Game& game) const {
  const std::string found = fold_case(value_of_tag(game, name));
  return whole ? found == value : !found.empty() && found.find(value) != std::string::npos;
}

bool Criteria::tags_allow(const Game& game) const {
  const auto holds_eco = [&game](const PrefixRange& range) {
    return !game.eco.empty() && range.holds(game.eco);
  };
  return within(elo, game.white_elo) && within(elo, game.black_elo) && within(white_elo, game.white_elo) &&
         within(black_elo, game.black_elo) &&
         (players.empty() || names_one_of(players, game.white) || names_one_of(players, game.black)) &&
         (whites.empty() || names_one_of(whites, game.white)) &&
         (blacks.empty() || names_one_of(blacks, game.black)) && (!dates || date_within(*dates, game.date)) &&
         (ecos.empty() || std::any_of(ecos.begin(), ecos.end(), holds_eco)) &&
         (speeds.empty() || listed(speeds, speed_of(game.time_control))) &&
         (results.empty() || game.result == Result::Unknown || listed(results, game.result)) &&
         (bots == Presence::Any || fits(bots, has_bot(game))) && fits(ids, !game.id.empty());
}

bool Criteria::moves_allow(const Game& game) const {
  return (results.empty() || listed(results, game.result)) &&
         within(plies, static_cast<int>(game.moves.size())) && fits(chess960, game.start.chess960()) &&
         fits(set_up, !game.start.is_standard_start()) && fits(evals, !game.evals.empty()) &&
         fits(clocks, !game.clocks.empty()) &&
         (endings.empty() || listed(endings, words_for(ending_of(game)).coarse)) && has_tags(game, tags) &&
         (positions.empty() || reaches_any(game, positions)) &&
         (materials.empty() || reaches_any(game, materials));
}

}  // namespace plypipe::select
