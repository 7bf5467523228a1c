#pragma once

#include <limits>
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

// Tells the games of a model's tables apart: by their ids, or without one as long as the plies rise.
class GameKeys {
 public:
  static bool tell_games(const TsvReader& table);  // Whether it has a column to go by.
  static int step_of(const TsvReader& table);  // Tells the rows of a game apart: the ply, or else the side.

  void begin_table() { step_ = std::numeric_limits<int>::max(); }
  std::uint64_t next(const TsvReader& table);  // For each row in turn.

 private:
  int step_ = std::numeric_limits<int>::max();
  std::uint64_t runs_ = 0;
};

inline constexpr std::size_t kSortingBytes = std::size_t{32} << 20;  // For bringing a game's rows together.

// Throws Error for a faulty table, and if there is nothing to score.
Scoreboard score_predictions(const PredictionInput& input, const Log& log);

}  // namespace plypipe::evaluation
