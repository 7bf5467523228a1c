#pragma once

#include <span>

#include "nn/elementwise.hpp"
#include "nn/matrix.hpp"

namespace plypipe::nn {

// How rows divide into sequences, which follow each other with no padding and never see each other.
struct Packing {
  std::span<const std::size_t> lengths;
};

// Causal self-attention with several heads. It has no weights, but keeps what its backward pass needs, so
// each layer of each thread has its own.
class Attention {
 public:
  explicit Attention(std::size_t heads) : heads_(heads) {}

  // qkv: [rows, 3 * width], the queries, keys and values side by side. out: [rows, width].
  void forward(ConstMatrix qkv, Packing packing, Dropout dropout, Matrix out);
  // Follows `forward` with the same arguments. Overwrites `d_qkv`.
  void backward(ConstMatrix qkv, Packing packing, Dropout dropout, ConstMatrix d_out, Matrix d_qkv);

 private:
  struct Head;

  template <class Visit>
  void each_head(std::size_t width, Packing packing, Dropout dropout, const Visit& visit);
  ConstMatrix after_dropout(const Head& head);

  std::size_t heads_;
  Scratch probabilities_, dropped_, d_scores_;
};

}  // namespace plypipe::nn
