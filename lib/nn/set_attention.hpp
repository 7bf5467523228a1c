#pragma once

#include <span>

#include "nn/attention.hpp"

namespace plypipe::nn {

// Self-attention within small sets of rows, each of which sees its whole set. The sets are too small for a
// matrix product to pay for its call. It keeps what its backward pass needs, and has no dropout.
class SetAttention {
 public:
  static constexpr std::size_t kHeadWidth = 32;  // The width is a multiple of this.
  static constexpr std::size_t kLargestSet = 16;

  // qkv: [rows, 3 * width], the queries, keys and values side by side. out: [rows, width].
  void forward(ConstMatrix qkv, Packing sets, Dropout, Matrix out);
  // Follows `forward` with the same arguments. Overwrites `d_qkv`.
  void backward(ConstMatrix qkv, Packing sets, Dropout, ConstMatrix d_out, Matrix d_qkv);

 private:
  Scratch probabilities_;  // [rows, heads * kLargestSet]
};

}  // namespace plypipe::nn
