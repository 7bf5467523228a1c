#pragma once

#include <array>

#include "policy/predictor.hpp"
#include "rating/rater.hpp"

namespace plypipe::rating {

// By colour. It takes the moves and the result, not the game, so that no tag can reach a guess.
std::array<RatingFeatures, 2> rating_features(policy::Predictor& predictor, const Position& start,
                                              std::span<const Move> moves, Result result);

}  // namespace plypipe::rating
