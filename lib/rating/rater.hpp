#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "policy/model.hpp"
#include "policy/predictor.hpp"

namespace plypipe::rating {

// What one game shows of one side's strength.
struct RatingFeatures {
  std::vector<double> values;  // Rater::kFeatures of them.
  std::size_t plies = 0;
};

using policy::Rater;

double guess_rating(const Rater& rater, const RatingFeatures& features);

double brevity(const RatingFeatures& features);  // 1 for a game of no moves, and falling towards 0.

// Pools the features of one player's games.
class RatingGuess {
 public:
  struct Result {
    double rating, low, high;  // With an 80% interval.
  };

  void add(const Rater& rater, const RatingFeatures& features);
  Result result(const Rater& rater) const;  // After at least one game.

 private:
  double weight_ = 0, weighted_sum_ = 0;
};

struct RatedFeatures {
  RatingFeatures features;
  double rating;
  std::size_t player;  // The same number for the same player.
  std::uint64_t game;  // Likewise.
};

struct FittedRater {
  Rater rater;
  double error;  // The root mean square, in cross-validation.
};
FittedRater fit_rater(
    std::span<const RatedFeatures> examples);  // Throws Error if they are too few or all alike.

// By colour. It takes the moves and the result, not the game, so that no tag can reach a guess.
std::array<RatingFeatures, 2> rating_features(policy::Predictor& predictor, const Position& start,
                                              std::span<const Move> moves, Result result);

}  // namespace plypipe::rating
