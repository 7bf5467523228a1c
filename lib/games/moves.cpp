#include "games/moves.hpp"

#include <algorithm>

namespace plypipe::inline games {
namespace {

std::optional<double> clock_after(const Game& game, std::size_t index) {
  if (game.clocks.empty() || !game.clocks[index]) return std::nullopt;
  return static_cast<double>(game.clocks[index]->count()) / 1000;
}

}  // namespace

std::optional<double> clock_before(const Game& game, std::size_t index) {
  return index < 2 ? std::nullopt : clock_after(game, index - 2);
}

std::optional<double> opponent_clock_before(const Game& game, std::size_t index) {
  return index < 1 ? std::nullopt : clock_after(game, index - 1);
}

std::optional<double> seconds_spent(const Game& game, std::size_t index, double increment) {
  const auto before = clock_before(game, index), after = clock_after(game, index);
  if (!before || !after) return std::nullopt;
  return std::max(*before + increment - *after, 0.0);
}

std::optional<Clocks> clocks_before(const Game& game, std::size_t index) {
  if (game.clocks.empty()) return std::nullopt;
  const auto period = first_period(game.time_control);
  const auto own = index < 2 && period ? period->base : clock_before(game, index);
  if (!own) return std::nullopt;
  return Clocks{*own, opponent_clock_before(game, index).value_or(*own), period ? period->increment : 0};
}

}  // namespace plypipe::inline games
