#pragma once

#include "base/log.hpp"
#include "games/reader.hpp"
#include "knn/counts.hpp"

namespace plypipe::knn {

// Counts the games that have both ratings, and reports the others. Throws Error if none has.
Counts count_games(const GameInput& input, const Log& log);

}  // namespace plypipe::knn
