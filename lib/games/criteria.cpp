#include "games/criteria.hpp"

#include <algorithm>

#include "io/encoding.hpp"

namespace plypipe::inline games {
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

}  // namespace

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
         (bots == Presence::Any || fits(bots, has_bot(game)));
}

bool Criteria::moves_allow(const Game& game) const {
  return (results.empty() || listed(results, game.result)) &&
         within(plies, static_cast<int>(game.moves.size())) && fits(chess960, game.start.chess960()) &&
         fits(set_up, !game.start.is_standard_start()) && fits(evals, !game.evals.empty()) &&
         fits(clocks, !game.clocks.empty()) &&
         (endings.empty() || listed(endings, words_for(ending_of(game)).coarse));
}

}  // namespace plypipe::inline games
