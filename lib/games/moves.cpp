#include "games/moves.hpp"

#include <algorithm>
#include <cmath>

#include "games/time_control.hpp"

namespace plypipe::inline games {
namespace {

constexpr double kClockTolerance = 0.05;  // Lichess's API starts a clock of three minutes at 180.03.

std::optional<double> clock_after(const Game& game, std::size_t index) {
  if (index >= game.clocks.size() || !game.clocks[index] || is_daily(game.time_control)) return std::nullopt;
  return static_cast<double>(game.clocks[index]->count()) / 1000;
}

// On Lichess a player's first move is free and earns nothing, so their first clock is what they began with.
bool began_with(const Game& game, std::size_t index, double seconds) {
  return std::abs(clock_after(game, index % 2).value_or(-1) - seconds) < kClockTolerance;
}

// Whoever goes berserk in an arena gives up the increment, and half the time unless that is short beside it.
// Then only a clock that rises shows that they did not.
std::optional<bool> went_berserk(const Game& game, std::size_t index, const Period& first) {
  if (first.base > 0 && began_with(game, index, first.base / 2)) return true;
  if (first.base >= 40 * first.increment || !began_with(game, index, first.base)) return false;
  if (!is_arena(game.tag("Event"))) return false;
  for (std::size_t later = index % 2 + 2; later < game.clocks.size(); later += 2)
    if (game.clocks[later] > game.clocks[later - 2]) return false;
  return std::nullopt;
}

// Lichess gives no increment for the move that ends a game. A draw may come with a move or after it.
std::optional<bool> earned_increment(const Game& game, std::size_t index, const Period& first) {
  const auto berserk = went_berserk(game, index, first);
  if (!berserk) return std::nullopt;
  if (*berserk || index + 1 < game.moves.size() || !began_with(game, index, first.base)) return !*berserk;
  if (game.clocks[index] > game.clocks[index - 2]) return true;
  const Ending ending = ending_of(game);
  if (ending == Ending::Repetition || ending == Ending::FiftyMoves) return std::nullopt;
  return ending > Ending::InsufficientMaterial;
}

std::optional<double> clock_at_turn(const Game& game, std::size_t index) {
  if (index >= 2) return clock_before(game, index);
  const auto first = first_period(time_control_of(game, index));
  if (!first) return std::nullopt;
  return went_berserk(game, index, *first) == true ? first->base / 2 : first->base;
}

}  // namespace

std::string_view time_control_of(const Game& game, std::size_t index) {
  if (!game.time_control.empty()) return game.time_control;
  return game.tag(kSideControlTags[index % 2 == 0 ? game.start.mover() : ~game.start.mover()]);
}

std::optional<double> clock_before(const Game& game, std::size_t index) {
  return index < 2 ? std::nullopt : clock_after(game, index - 2);
}

std::optional<double> opponent_clock_before(const Game& game, std::size_t index) {
  return index < 1 ? std::nullopt : clock_after(game, index - 1);
}

std::optional<double> seconds_spent(const Game& game, std::size_t index) {
  const auto before = clock_before(game, index), after = clock_after(game, index);
  if (!before || !after) return std::nullopt;
  const std::string_view control = time_control_of(game, index);
  const auto period = period_after(control, index / 2);
  if (!period) return std::nullopt;
  const auto earned = period->increment > 0 ? earned_increment(game, index, *period) : false;
  if (!earned) return std::nullopt;
  double spent = *before + (*earned ? period->increment : 0) - *after;
  // Some clocks add a period's time only when the last has run out, so it counts only if it shows.
  if (const double added = time_added_after(control, index / 2 + 1); added > 0) {
    if (spent > 0) return std::nullopt;
    spent += added;
  }
  // Time was given, or the move was made within the delay.
  if (spent < -kClockTolerance || (period->delay > 0 && spent <= 0)) return std::nullopt;
  return std::max(spent, 0.0) + period->delay;
}

std::optional<Clocks> clocks_before(const Game& game, std::size_t index) {
  const auto own =
      game.clocks.empty() || is_daily(game.time_control) ? std::nullopt : clock_at_turn(game, index);
  if (!own) return std::nullopt;
  const Period period = period_after(time_control_of(game, index), index / 2).value_or(Period{});
  return Clocks{*own, clock_at_turn(game, index + 1).value_or(*own),
                period.increment > 0 && went_berserk(game, index, period) == true ? 0 : period.increment};
}

}  // namespace plypipe::inline games
