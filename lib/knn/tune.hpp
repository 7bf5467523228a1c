#pragma once

#include <cstdint>
#include <vector>

#include "base/random.hpp"
#include "knn/model.hpp"

namespace plypipe::knn {

struct Trial {
  Settings settings;
  double mean_error = 0;
};

// What to try: a ladder of k and every estimator, unless one is fixed.
struct TuningPlan {
  std::optional<std::uint32_t> k;
  std::optional<Estimator> estimator;
  Sides sides = Sides::White;
  Seed seed{};
};

// Scores each trial by five-fold cross-validation and returns them best first. The order in which the
// games came does not matter. Throws Error if they are too few.
std::vector<Trial> cross_validate(const Counts& counts, const TuningPlan& plan);

}  // namespace plypipe::knn
