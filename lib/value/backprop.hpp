#pragma once

#include <span>

#include "tensors/record.hpp"

namespace plypipe::value {

// Training takes a tile of this many hidden units through many examples before the next. A tile's weights
// stay in the cache where whole rows would not, and its sums stay in registers.
constexpr std::size_t tile_units(std::size_t hidden) { return hidden % 64 == 0 ? 64 : 32; }

// A Network's numbers, or their gradients, wherever a trainer keeps them.
template <class Float>
struct ValueArrays {
  std::span<Float> hidden_weights;  // [hidden / tile_units, kFeatureCount, tile_units]
  std::span<Float> hidden_bias, output_weights, output_bias;
};

// The sum of (sigmoid(output) - expected score)^2 over examples: records whose label has been replaced by
// White's expected score. Unless `gradient` is null, the sum's gradient is added to it.
double value_loss(const ValueArrays<const float>& weights, std::span<const tensors::TensorRecord> examples,
                  const ValueArrays<float>* gradient);

}  // namespace plypipe::value
