#pragma once

#include <vector>

#include "gpt/block.hpp"

namespace plypipe {

// GPT-2 between its embeddings and its output layer: the blocks and the last norm. A row is a token.
class Trunk {
 public:
  // All that one thread needs for its passes.
  struct Memory {
    std::vector<Block::Memory> blocks;
    Block::Spare spare;
    Scratch out, d_in;
  };

  Trunk(Parameters& parameters, const GptConfig& config);

  // The results live in `memory`. `in`, and the lengths of `packing`, must last until the backward pass.
  Matrix forward(std::span<const float> weights, ConstMatrix in, Packing packing, Dropout dropout,
                 Memory& memory) const;
  Matrix backward(std::span<const float> weights, Memory& memory, ConstMatrix d_out,
                  std::span<float> gradient) const;

 private:
  std::size_t heads_;
  std::vector<Block> blocks_;
  LayerNorm norm_;
};

}  // namespace plypipe
