#include "policy/features/feature_set.hpp"

#include "io/model_file.hpp"
#include "policy/features/v1/features.hpp"

namespace plypipe::policy {

const FeatureSet& feature_set(int version) {
  static const std::array<FeatureSet, kPolicyKind.version> sets{v1::features()};
  return sets.at(version - 1);
}

void FeatureBatch::add(const State& state) {
  features.describe(state, *this);
  first_moves.push_back(moves.size());
}

void FeatureBatch::clear() {
  boards.clear();
  conditions.clear();
  moves.clear();
  squares.clear();
  first_moves.resize(1);
}

}  // namespace plypipe::policy
