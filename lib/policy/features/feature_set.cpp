#include "policy/features/feature_set.hpp"

#include "io/model_file.hpp"
#include "policy/features/v1/features.hpp"
#include "policy/features/v2/features.hpp"

namespace plypipe::policy {

const FeatureSet& feature_set(int version) {
  static const std::array<FeatureSet, kPolicyKind.version> sets{v1::features(), v2::features()};
  return sets.at(version - 1);
}

void FeatureBatch::add(const State& state) {
  features.describe(state, *this);
  first_moves.push_back(moves.size());
  if (features.describe_shortlist == nullptr) return;
  positions.push_back(state.position());
  probes.insert(probes.end(), state.turn().moves.begin(), state.turn().moves.end());
  looks_.resize(probes.size());
}

void FeatureBatch::add(const Conditions& of_position) {
  describe_conditions(of_position, features.board_rows, conditions);
  describe_situation(of_position, situations);
}

SecondLook FeatureBatch::second_look(std::size_t position, std::size_t move) {
  std::optional<SecondLook>& look = looks_[move];
  if (!look) look = probe_.look_again(positions[position], probes[move]);
  return *look;
}

void FeatureBatch::clear_conditions() {
  conditions.clear();
  situations.clear();
}

void FeatureBatch::clear() {
  clear_conditions();
  boards.clear();
  moves.clear();
  squares.clear();
  first_moves.resize(1);
  positions.clear();
  probes.clear();
  looks_.clear();
}

}  // namespace plypipe::policy
