#pragma once

#include <string>
#include <vector>

#include "base/log.hpp"
#include "evaluation/move_table.hpp"
#include "evaluation/scoreboard.hpp"

namespace plypipe::evaluation {

struct ModelTables {
  std::string name;
  std::vector<std::string> paths;  // Read as one.
};

struct PredictionInput {
  static constexpr std::size_t kMostModels = 256;

  std::vector<ModelTables> models;  // All of one kind, and for the same rows.
  MoveSelection selection;
  int rating_band = 200;
};

// Throws Error for a faulty table, and if there is nothing to score.
Scoreboard score_predictions(const PredictionInput& input, const Log& log);

}  // namespace plypipe::evaluation
