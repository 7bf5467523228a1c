#pragma once

#include <span>

#include "policy/model.hpp"

namespace plypipe::policy {

// Asks a model about positions, on one thread. The model must outlive it, unchanged.
class Predictor {
 public:
  enum class Precision { Quantised, Float };  // The second is the slow reference.

  explicit Predictor(const QuantisedModel& model, Precision precision = Precision::Quantised)
      : model_(model), precision_(precision) {}
  Predictor(const Predictor&) = delete;
  Predictor& operator=(const Predictor&) = delete;

  const FeatureSet& features() const { return model_.floats.network.features(); }
  QuiescenceProbe& probe() { return probe_; }

  // The game's position, probed. It is quickest when the game goes on from the one before, but the same
  // whatever was asked before.
  const State& follow(const History& game);

  // The log of each legal move's probability, in the state's order; valid until the next call.
  std::span<const float> log_probabilities(const State& state, const Conditions& conditions);
  // The same for all moves of many positions.
  std::span<const float> log_probabilities(FeatureBatch& batch);
  // For a position of the last of those calls, if the network has it.
  std::optional<Conduct> conduct(std::size_t position);

 private:
  // A tree search, or many games in turn, come back to positions that were probed a moment ago.
  struct Probed {
    PositionKey key{};
    PositionProbe turn;
  };
  static constexpr std::size_t kRemembered = 1 << 14;

  void look_at(State& state);
  void advance(State& state, std::span<const Move> moves);  // Looks at no more than it must.

  const QuantisedModel& model_;
  Precision precision_;
  nn::QuantisedArithmetic math_{model_.weights};
  Network::Memory memory_;
  QuiescenceProbe probe_{model_.value};
  std::vector<Probed> remembered_;
  History followed_;
  State state_{followed_.start};
  FeatureBatch batch_{features(), probe_};
};

}  // namespace plypipe::policy
