#include "gpt/network.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "nn/layer_product.hpp"

namespace plypipe::gpt {
namespace {

constexpr float kGptDeviation = 0.02F;  // Of GPT-2's first weights.

std::vector<nn::Block<nn::Attention>> make_blocks(nn::Parameters& parameters, const Config& config) {
  // Each layer adds to the stream twice, and GPT-2 scales those weights so that the sum starts no larger.
  const float residual = kGptDeviation / std::sqrt(2 * static_cast<float>(config.layers));
  const std::size_t width = config.width, inner = config.inner_width();
  std::vector<nn::Block<nn::Attention>> blocks;
  blocks.reserve(config.layers);
  for (std::size_t i = 0; i < config.layers; ++i) {
    const std::string name = "transformer.h." + std::to_string(i);
    blocks.emplace_back(parameters,
                        nn::ResidualSpec{name + ".ln_1",
                                         config.epsilon,
                                         {name + ".attn.c_attn", width, 3 * width, kGptDeviation},
                                         {name + ".attn.c_proj", width, width, residual}},
                        nn::ResidualSpec{name + ".ln_2",
                                         config.epsilon,
                                         {name + ".mlp.c_fc", width, inner, kGptDeviation},
                                         {name + ".mlp.c_proj", inner, width, residual}});
  }
  return blocks;
}

enum DropoutPlace : std::uint64_t { AfterEmbedding, InBlocks };

}  // namespace

Network::Network(const Config& config)
    : config_(config),
      tokens_(parameters_, "transformer.wte", config.vocabulary, config.width, kGptDeviation),
      places_(parameters_, "transformer.wpe", config.context, config.width, kGptDeviation),
      blocks_(make_blocks(parameters_, config)),
      norm_(parameters_, "transformer.ln_f", config.width, config.epsilon),
      output_(config.tied
                  ? tokens_
                  : nn::Embedding(parameters_, "lm_head", config.vocabulary, config.width, kGptDeviation)) {}

void Network::start_places_as_waves() {
  constexpr std::size_t kWaves = 16;
  constexpr float kHeight = 0.05F, kSlowing = 0.7F;
  const nn::Matrix places = places_.table(parameters_.values());
  float frequency = std::numbers::pi_v<float>;
  for (std::size_t wave = 0; wave < std::min(kWaves, places.columns / 2); ++wave, frequency *= kSlowing)
    for (std::size_t place = 0; place < places.rows; ++place) {
      places[place][2 * wave] = kHeight * std::cos(frequency * static_cast<float>(place));
      places[place][2 * wave + 1] = kHeight * std::sin(frequency * static_cast<float>(place));
    }
}

nn::ConstMatrix Network::states(std::span<const tokens::TokenId> tokens, nn::Packing packing,
                                nn::Dropout dropout, Memory& memory) const {
  memory.tokens = tokens;
  memory.packing = packing;
  memory.dropout = dropout;
  const auto weights = parameters_.values();
  const nn::Matrix embedded = memory.embedded.shaped(tokens.size(), config_.width);
  std::size_t row = 0;
  for (const std::size_t length : packing.lengths) {
    copy(places_.table(weights).some_rows(0, length), embedded.some_rows(row, length));
    row += length;
  }
  for (row = 0; row < tokens.size(); ++row)
    tokens_.forward(weights, index_of(tokens[row]), embedded.some_rows(row, 1));
  dropout.part(AfterEmbedding).apply(embedded);

  const nn::FloatArithmetic math{weights};
  memory.blocks.resize(blocks_.size(), {nn::Attention(config_.heads)});
  memory.stream = embedded;
  for (std::size_t i = 0; i < blocks_.size(); ++i)
    memory.stream =
        blocks_[i].forward(math, memory.stream, packing, dropout.part(InBlocks).part(i), memory.blocks[i]);
  norm_.forward(weights, memory.stream, memory.states.shaped_like(embedded));
  return memory.states.view();
}

void Network::states_backward(Memory& memory, nn::ConstMatrix d_states, std::span<float> gradient) const {
  const auto weights = parameters_.values();
  const nn::Matrix d_stream = memory.d_stream.zeroed(d_states.rows, d_states.columns);
  norm_.backward(weights, memory.stream, d_states, d_stream, gradient);
  for (std::size_t i = blocks_.size(); i-- > 0;)
    blocks_[i].backward(weights, memory.blocks[i], memory.scratch, d_stream, gradient);

  memory.dropout.part(AfterEmbedding).apply(d_stream);
  std::size_t row = 0;
  for (const std::size_t length : memory.packing.lengths) {
    places_.backward(0, d_stream.some_rows(row, length), gradient);
    row += length;
  }
  for (row = 0; row < memory.tokens.size(); ++row)
    tokens_.backward(index_of(memory.tokens[row]), d_stream.some_rows(row, 1), gradient);
}

void Network::logits(nn::ConstMatrix states, nn::Matrix out) const {
  apply_weights(states, transposed(output_.table(parameters_.values())), {}, out);
}

void Network::logits_backward(nn::ConstMatrix states, nn::ConstMatrix d_logits, nn::Matrix d_states,
                              std::span<float> gradient) const {
  apply_weights(d_logits, output_.table(parameters_.values()), {}, d_states);
  add_outer_products(d_logits, states, output_.table(gradient));
}

}  // namespace plypipe::gpt
