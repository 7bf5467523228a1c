#pragma once

#include "policy/features/feature_set.hpp"
#include "policy/features/v1/attack_maps.hpp"

namespace plypipe::policy::v1 {

FeatureSet features();

// Closes a bag for each legal move.
void describe_moves(const State& state, const AttackMaps& attacks, nn::EmbeddingBags& bags);

}  // namespace plypipe::policy::v1
