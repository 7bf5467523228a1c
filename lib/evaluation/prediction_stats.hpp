#pragma once

#include <string>
#include <vector>

#include "base/log.hpp"
#include "evaluation/move_table.hpp"
#include "evaluation/scoreboard.hpp"

namespace plypipe::evaluation {

struct PredictionInput {
  std::vector<std::string> paths;  // Tables of one kind, read as one.
  std::string against;             // Another model's table for the same rows, or empty.
  MoveSelection selection;
  int rating_band = 200;
};

// Throws Error for a faulty table, and if there is nothing to score.
Scoreboard score_predictions(const PredictionInput& input, const Log& log);

}  // namespace plypipe::evaluation
