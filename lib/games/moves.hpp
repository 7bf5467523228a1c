#pragma once

#include <optional>

#include "games/game.hpp"

namespace plypipe::inline games {

// What a record says of one of its moves, which `index` counts from 0.

std::string_view time_control_of(const Game& game, std::size_t index);  // The mover's own, at time odds.

// The seconds that the mover had left when their last move was made, so unknown for their first.
std::optional<double> clock_before(const Game& game, std::size_t index);
std::optional<double> opponent_clock_before(const Game& game, std::size_t index);
// Unknown unless the clocks and the time control decide it.
std::optional<double> seconds_spent(const Game& game, std::size_t index);

// Both clocks as a turn begins, in seconds.
struct Clocks {
  double own, opponent, increment;
};
// For the first two moves it goes by the time control.
std::optional<Clocks> clocks_before(const Game& game, std::size_t index);

// Which moves of a game are used.
struct MoveSelection {
  int from_ply = 1;
  double min_clock = 0;  // Seconds that the mover has left before the move. An unknown clock passes.

  bool keeps(int ply, std::optional<double> clock) const {
    return ply >= from_ply && clock.value_or(min_clock) >= min_clock;
  }
  bool keeps_all() const { return from_ply == 1 && min_clock == 0; }
};

}  // namespace plypipe::inline games
