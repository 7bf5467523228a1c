#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace plypipe::policy {

// What one game shows of one side's strength.
struct Evidence {
  static constexpr std::size_t kClues = 37;

  std::vector<double> clues;
  std::size_t plies = 0;
};

// Turns evidence into ratings: a linear regression, and the spread of its errors.
struct Rater {
  std::vector<double> weights;    // One a clue.
  double mean = 0, variance = 1;  // Of the ratings that it learned from.
  // The expected squared error of one game's guess is the first plus the second times its `brevity`.
  double error = 1, error_of_brevity = 0;
  double lasting_error = 0;  // The variance of what the errors of one player's games share.
  double reach = 1;  // The standard deviations within which 80% of its errors lie; they are not normal.

  double guess(const Evidence& evidence) const;
  double explained(const Evidence& evidence) const;  // The share of the variance that the game explains.
};

double brevity(const Evidence& evidence);  // 1 for a game of no moves, and falling towards 0.

// Pools the evidence of one player's games.
class RatingGuess {
 public:
  struct Result {
    double rating, low, high;  // With an 80% interval.
  };

  void add(const Rater& rater, const Evidence& evidence);
  Result result(const Rater& rater) const;  // After at least one game.

 private:
  double weight_ = 0, weighted_sum_ = 0;
};

struct RatedEvidence {
  Evidence evidence;
  double rating;
  std::size_t player;  // The same number for the same player.
};

Rater fit_rater(std::span<const RatedEvidence> examples);  // Throws Error if they are too few or all alike.

}  // namespace plypipe::policy
