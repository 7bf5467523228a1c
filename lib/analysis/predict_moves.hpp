#pragma once

#include <functional>
#include <memory>

#include "analysis/move_ranker.hpp"
#include "analysis/move_selection.hpp"
#include "games/reader.hpp"
#include "io/output.hpp"

namespace plypipe {

struct MovePrediction {
  std::function<std::unique_ptr<MoveRanker>()> make_ranker;  // Called once a thread.
  MoveSelection selection;
  int retries = 2;  // Of a game in which an engine fails.
};

// Reads games or puzzles, whichever the input holds, and writes the table of movepredict(1) in their order.
void predict_moves(const MovePrediction& prediction, const GameInput& input, Output& out, const Log& log);

}  // namespace plypipe
