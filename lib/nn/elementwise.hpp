#pragma once

#include <cstdint>

#include "nn/matrix.hpp"

namespace plypipe::nn {

// Loops over matrices of one shape, on the widest vectors that the CPU has.

void copy(ConstMatrix from, Matrix to);
void add_to(ConstMatrix from, Matrix to);
void add_rows_to(ConstMatrix from, std::span<float> sums);    // The gradient of a bias.
void round_to_bfloat16(ConstMatrix from, std::uint16_t* to);  // To the nearest, with no gaps between rows.

// GPT-2's GELU, which approximates with tanh, in place. `slopes` gets its derivative at each element.
void gelu(Matrix values, Matrix slopes);
void gelu(Matrix values);
void gelu_backward(ConstMatrix slopes, Matrix gradient);

// Zeroes elements at random and scales up the rest. It stores no mask, because the key decides which: the
// backward pass applies the same dropout to the gradient.
struct Dropout {
  float rate = 0;  // Below 1.
  std::uint64_t key = 0;

  Dropout part(std::uint64_t number) const;  // An independent one.
  void apply(Matrix values) const;
};

}  // namespace plypipe::nn
