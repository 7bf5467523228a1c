#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "knn/index.hpp"

namespace plypipe::knn {

// How neighbours become a rating. Means weigh a neighbour by 1 / (distance + 1); medians by its places
// alone. A gap is a player's rating less the opponent's, and is added to the query's opponent.
enum class Estimator { Mean, Median, MeanGap, MedianGap };

inline constexpr std::array<std::pair<std::string_view, Estimator>, 4> kEstimators = {{
    {"mean", Estimator::Mean},
    {"median", Estimator::Median},
    {"mean-gap", Estimator::MeanGap},
    {"median-gap", Estimator::MedianGap},
}};

constexpr std::string_view estimator_name(Estimator estimator) {
  return kEstimators[static_cast<std::size_t>(estimator)].first;
}

// Needs a neighbour. Without the opponent's rating, a gap estimator falls back on the ratings themselves.
double estimate(Estimator estimator, std::span<const Neighbour> neighbours, std::optional<Rating> opponent);

}  // namespace plypipe::knn
