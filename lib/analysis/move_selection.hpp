#pragma once

#include <optional>

namespace plypipe {

// Which moves of a game are predicted and scored.
struct MoveSelection {
  int from_ply = 1;
  double min_clock = 0;  // Seconds that the mover has left before the move. An unknown clock passes.

  bool keeps(int ply, std::optional<double> clock) const {
    return ply >= from_ply && clock.value_or(min_clock) >= min_clock;
  }
  bool keeps_all() const { return from_ply == 1 && min_clock == 0; }
};

}  // namespace plypipe
