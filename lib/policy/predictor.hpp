#pragma once

#include <span>

#include "policy/model.hpp"
#include "policy/rounded_network.hpp"
#include "uci/served_engine.hpp"

namespace plypipe::policy {

// Asks a model about positions, on one thread. The model must outlive it, unchanged.
class Predictor {
 public:
  explicit Predictor(const Model& model) : network_(model.network), value_(model.value) {}
  Predictor(const Predictor&) = delete;
  Predictor& operator=(const Predictor&) = delete;

  Glancer& glancer() { return glancer_; }

  // The game's position, looked at. It is quickest when the game goes on from the one before, but the same
  // whatever was asked before.
  const Scene& follow(const GameSoFar& game);

  // The log of each legal move's probability, in the scene's order; valid until the next call.
  std::span<const float> log_probabilities(const Scene& scene, const Conditions& conditions);
  // The same for all moves of many positions.
  std::span<const float> log_probabilities(const Observations& seen);

  // Visits the legal moves and those logs after each of so many plies of a game, which rise. Taking many
  // positions at once keeps the weights in the cache. `conditions` are by colour.
  using Visit = std::function<void(std::span<const Move>, std::span<const float>)>;
  void predict_game(const Game& game, std::span<const std::size_t> plies,
                    const std::array<Conditions, 2>& conditions, const Visit& visit);

 private:
  void advance(Scene& scene, std::span<const Move> moves);  // Looks at no more than it must.

  RoundedNetwork network_;
  IntegerNetwork value_;
  Glancer glancer_{value_};
  GameSoFar followed_;
  Scene scene_{followed_.start};
  Observations seen_;
  std::vector<float> spent_;
};

}  // namespace plypipe::policy
