#pragma once

#include <string>
#include <vector>

#include "analysis/move_selection.hpp"
#include "analysis/scoreboard.hpp"
#include "base/log.hpp"

namespace plypipe {

struct PredictionInput {
  std::vector<std::string> paths;  // Tables of one kind, read as one.
  std::string against;             // Another model's table for the same rows, or empty.
  MoveSelection selection;
  int rating_band = 200;
};

// Throws Error for a faulty table, and if there is nothing to score.
Scoreboard score_predictions(const PredictionInput& input, const Log& log);

}  // namespace plypipe
