#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include "nn/matrix.hpp"

namespace plypipe::nn {

// A rounded number is a whole count of steps.

inline constexpr float kLeastRange = 1e-12F;  // So that zeros, too, have a step to divide by.

// For each column, the step that makes its largest value `largest` steps.
inline Floats column_steps(ConstMatrix values, float largest) {
  Floats steps(values.columns, kLeastRange);
  for (std::size_t row = 0; row < values.rows; ++row)
    for (std::size_t i = 0; i < values.columns; ++i) steps[i] = std::max(steps[i], std::abs(values[row][i]));
  for (float& step : steps) step /= largest;
  return steps;
}

inline int in_steps(float value, float step) {
  return static_cast<int>(value / step + std::copysign(0.5F, value));
}

// A trained Linear in bytes, which AVX2 multiplies about twice as fast as floats. An output is off by about
// 2% of what it would be for an unrelated input. No row's result depends on the other rows. Inputs and
// outputs are multiples of 32.
class QuantisedLinear {
 public:
  // One thread's room for the rounded input.
  struct Memory {
    Aligned<std::uint8_t> rows;
    Floats steps;
  };

  // The weights for some of the inputs: few enough for their products to sum within 16 bits.
  struct Block {
    std::size_t first_input, inputs;
    Aligned<std::int8_t> weights;
    Aligned<std::int32_t> excess;  // What each column's sum gains because the inputs are made unsigned.
    Floats steps;
  };

  QuantisedLinear(ConstMatrix weight, std::span<const float> bias);

  std::size_t outputs() const { return bias_.size(); }

  void forward(ConstMatrix in, Matrix out, Memory& memory) const;  // out = in * weight + bias
  void add_to(ConstMatrix in, Matrix out, Memory& memory) const;   // out += the same

 private:
  void add_product(ConstMatrix in, ConstMatrix start, Matrix out, Memory& memory) const;

  std::vector<Block> blocks_;
  Floats bias_;
};

}  // namespace plypipe::nn
