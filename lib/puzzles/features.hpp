#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "policy/predictor.hpp"
#include "search/transposition.hpp"

namespace plypipe::puzzles {

// Stored raters depend on the order and meaning of these features, so they change only with a new version.
inline constexpr std::size_t kStepFeatures = 97;

// Shows how people and shallow searches fare on a puzzle. One thread uses it at a time.
class Describer {
 public:
  explicit Describer(const policy::QuantisedModel& people) : people_(people) {}

  // A row of features, each of about the size 1, for each step: a move of the opponent and the solver's
  // answer. It does not depend on earlier calls.
  std::vector<float> describe(const Position& start, std::span<const Move> moves);

 private:
  const policy::QuantisedModel& people_;
  policy::Predictor predictor_{people_};
  search::TranspositionTable table_{1};
};

}  // namespace plypipe::puzzles
