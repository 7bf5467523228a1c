#pragma once

#include <string>

#include "gpt/config.hpp"
#include "nn/attention.hpp"
#include "nn/layer_norm.hpp"
#include "nn/linear.hpp"

namespace plypipe {

inline constexpr float kGptDeviation = 0.02F;  // Of GPT-2's first weights.

// One layer of GPT-2: attention, then a feed-forward network, each after a norm and added to its input.
class Block {
 public:
  // What a forward pass leaves for the backward pass. `qkv` is also the key-value cache.
  struct Memory {
    explicit Memory(std::size_t heads) : attention(heads) {}

    Packing packing;
    Dropout dropout;
    ConstMatrix in;
    Attention attention;
    Scratch normed_in, qkv, attended, middle, normed_middle, hidden, slopes, out;
  };

  // For gradients within a backward pass; all layers can share one.
  struct Spare {
    Scratch dropped, narrow, wide;
  };

  Block(Parameters& parameters, const std::string& name, const GptConfig& config);

  // `in`, and the lengths of `packing`, must last until the backward pass.
  Matrix forward(std::span<const float> weights, ConstMatrix in, Packing packing, Dropout dropout,
                 Memory& memory) const;
  // Turns the gradient of the output into that of the input, in place.
  void backward(std::span<const float> weights, Memory& memory, Spare& spare, Matrix d_stream,
                std::span<float> gradient) const;

 private:
  LayerNorm attention_norm_;
  Linear to_qkv_, from_attention_;
  LayerNorm feed_forward_norm_;
  Linear to_hidden_, from_hidden_;
};

}  // namespace plypipe
