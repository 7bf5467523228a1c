#pragma once

#include <chrono>
#include <optional>

#include "engine/search.hpp"

namespace plypipe::engine {

using Duration = std::chrono::duration<double, std::milli>;

// How long to think about one move.
struct TimeBudget {
  std::optional<Duration> usual;  // On a clock: begin no iteration after about this.
  std::optional<Duration> most;   // Break off the search here.
};

TimeBudget time_budget(const Limits& limits);

// What a finished iteration says about how hard the choice is.
struct Difficulty {
  int stable_iterations = 0;   // In a row with the same best move.
  double best_move_share = 0;  // Of all nodes.
  int score_drop = 0;          // In centipawns, since the iteration before.
};

// The factor, around 1, by which to stretch the usual time.
double time_factor(const Difficulty& difficulty);

}  // namespace plypipe::engine
