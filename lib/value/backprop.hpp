#pragma once

#include <span>

#include "tensors/record.hpp"

namespace plypipe {

// Training takes this many hidden units at a time through many examples. Their weights for all features
// fill 48 KB and stay in the first cache, which whole rows would not.
inline constexpr std::size_t kTileUnits = 16;

// A ValueNetwork's numbers, or their gradients, wherever a trainer keeps them.
template <class Float>
struct ValueArrays {
  std::span<Float> hidden_weights;  // [hidden / kTileUnits, kFeatureCount, kTileUnits]
  std::span<Float> hidden_bias, output_weights, output_bias;
};

// The sum of (sigmoid(output) - expected score)^2 over examples: records whose label has been replaced by
// White's expected score. Unless `gradient` is null, the sum's gradient is added to it.
double value_loss(const ValueArrays<const float>& weights, std::span<const TensorRecord> examples,
                  const ValueArrays<float>* gradient);

}  // namespace plypipe
