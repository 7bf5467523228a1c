#include "gpt/trunk.hpp"

#include <algorithm>

namespace plypipe {
namespace {

std::vector<Block> make_blocks(Parameters& parameters, const GptConfig& config) {
  std::vector<Block> blocks;
  blocks.reserve(config.layers);
  for (std::size_t i = 0; i < config.layers; ++i)
    blocks.emplace_back(parameters, "transformer.h." + std::to_string(i), config);
  return blocks;
}

}  // namespace

Trunk::Trunk(Parameters& parameters, const GptConfig& config)
    : heads_(config.heads),
      blocks_(make_blocks(parameters, config)),
      norm_(parameters, "transformer.ln_f", config.width, config.epsilon) {}

Matrix Trunk::forward(std::span<const float> weights, ConstMatrix in, Packing packing, Dropout dropout,
                      Memory& memory) const {
  memory.blocks.resize(blocks_.size(), Block::Memory(heads_));
  ConstMatrix stream = in;
  for (std::size_t i = 0; i < blocks_.size(); ++i)
    stream = blocks_[i].forward(weights, stream, packing, dropout.part(i), memory.blocks[i]);
  norm_.forward(weights, stream, memory.out.shaped_like(in));
  return memory.out.view();
}

Matrix Trunk::backward(std::span<const float> weights, Memory& memory, ConstMatrix d_out,
                       std::span<float> gradient) const {
  const Matrix d_stream = memory.d_in.shaped_like(d_out);
  std::fill_n(d_stream.data, d_stream.rows * d_stream.columns, 0.0F);
  norm_.backward(weights, memory.blocks.back().out.view(), d_out, d_stream, gradient);
  for (std::size_t i = blocks_.size(); i-- > 0;)
    blocks_[i].backward(weights, memory.blocks[i], memory.spare, d_stream, gradient);
  return d_stream;
}

}  // namespace plypipe
