#pragma once

#include <memory>

#include "policy/predictor.hpp"
#include "rating/rater.hpp"
#include "review/judge.hpp"

namespace plypipe::review {

// How people would fare in a position.
struct PeerPlay {
  double expected_loss;         // In points of winning chances.
  double chance, chance_above;  // Of a move that is no inaccuracy, and the same 200 rating points higher.
};

// The rating of a side as the record gives it, unless it comes from another site than Lichess.
std::optional<int> lichess_rating(const Game& game, Color side);

// Players of any rating, as the shipped model `human` knows them. One thread uses it at a time.
class Peers {
 public:
  static std::unique_ptr<const policy::QuantisedModel> load_model();  // Throws Error.

  explicit Peers(const policy::QuantisedModel& model)
      : rater_(model.floats.rater.value()), predictor_(model) {}

  // On Lichess's scale, and guessed from the moves if the record does not tell.
  int rating_of(const Game& game, Color side);
  void add_to_guess(rating::RatingGuess& guess, const Game& game, Color side);
  int rating_from(const rating::RatingGuess& guess) const;

  // Weighs the engine's score of each move by its probability. The verdict is that of the game's move.
  std::optional<PeerPlay> play(const Game& game, const History& so_far, int rating, const Verdict& verdict,
                               Judge& judge);

 private:
  std::vector<double> probabilities(const policy::State& state, const Game& game, std::size_t played,
                                    int rating);

  const policy::Rater& rater_;
  policy::Predictor predictor_;
};

}  // namespace plypipe::review
