#pragma once

#include <span>

#include "tensors/record.hpp"
#include "value/examples.hpp"

namespace plypipe::value {

// Training takes a tile of this many hidden units through many examples before the next. A tile's weights
// stay in the cache where whole rows would not, and its sums stay in registers.
struct Tiles {
  Architecture architecture;
  std::size_t units;       // Of each: 16, 32 or 64.
  std::size_t first, end;  // The hidden units of those that one thread has.
};

// A Network's numbers, or their gradients, wherever a trainer keeps them.
template <class Float>
struct ValueArrays {
  std::span<Float> hidden_weights;  // [tiles, features, units of a tile]
  std::span<Float> hidden_bias, output_weights;
};

using ExampleSpan = std::span<const SparseBatch::Example>;

// active: [tiles, examples, 2, units of a tile], set to the clamped sums.
// outputs: [examples], set to what these tiles add to the output.
void forward_tiles(const ValueArrays<const float>& weights, Tiles tiles, ExampleSpan examples, float* active,
                   float* outputs);

// slopes: [examples], the loss's derivative by the output. Adds to the gradient of these tiles.
void backward_tiles(const ValueArrays<const float>& weights, Tiles tiles, ExampleSpan examples,
                    const float* active, const float* slopes, const ValueArrays<float>& gradient);

}  // namespace plypipe::value
