#pragma once

#include <map>

#include "nn/linear.hpp"

namespace plypipe::nn {

// Float passes for a transformer that predicts the next token. Each sum is taken in one fixed order, so a row
// comes out the same to the last bit whatever rows are beside it. oneDNN picks its kernels by their number.

// The right factor of many products, stored in the order in which they read it.
class PackedMatrix {
 public:
  static constexpr std::size_t kPanel = 32;  // Columns that lie together.

  explicit PackedMatrix(Factor factor);

  void multiply_add(ConstMatrix in, Matrix out) const;  // out += in * this

 private:
  Floats panels_;  // And one more, which is only ever fetched ahead.
};

// The counterpart of FloatArithmetic, for any number of threads. It works in place and keeps nothing. The
// parameters must outlive it, unchanged.
class PackedArithmetic {
 public:
  explicit PackedArithmetic(const Parameters& parameters);

  void linear(const Linear& layer, ConstMatrix in, Matrix out) const;
  Matrix add_linear(const Linear& layer, ConstMatrix in, Matrix stream, Dropout, Scratch&) const;
  static void gelu(Matrix values, Scratch&) { nn::gelu(values); }

  const std::span<const float> weights;

 private:
  struct Product {
    PackedMatrix weight;
    std::span<const float> bias;
  };

  std::map<std::size_t, Product> products_;  // By the offset of their slot.
};

// Attention for one token. keys_values: [tokens up to this one, 2 * width]. `query` and `out` have the width.
void attend(std::span<const float> query, ConstMatrix keys_values, std::size_t heads, Scratch& scores,
            std::span<float> out);

}  // namespace plypipe::nn
