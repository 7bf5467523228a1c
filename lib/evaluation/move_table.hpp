#pragma once

#include <optional>

#include "engine/engine.hpp"
#include "games/reader.hpp"

namespace plypipe::evaluation {

// Which moves of a game are predicted and scored.
struct MoveSelection {
  int from_ply = 1;
  double min_clock = 0;  // Seconds that the mover has left before the move. An unknown clock passes.

  bool keeps(int ply, std::optional<double> clock) const {
    return ply >= from_ply && clock.value_or(min_clock) >= min_clock;
  }
  bool keeps_all() const { return from_ply == 1 && min_clock == 0; }
};

struct MovePrediction {
  engine::Factory engine;
  engine::Limits limits;
  MoveSelection selection;
  int retries = 2;  // Of a game in which an engine fails.
};

// Reads games or puzzles, whichever the input holds, and writes the table of movepredict(1) in their order.
void predict_moves(const MovePrediction& prediction, const InputOptions& input, Output& out, const Log& log);

}  // namespace plypipe::evaluation
