#include "gpt/model.hpp"

#include "nn/matmul.hpp"

namespace plypipe {
namespace {

enum DropoutPlace : std::uint64_t { AfterEmbedding, InTrunk };

}  // namespace

Gpt::Gpt(const GptConfig& config)
    : config_(config),
      tokens_(parameters_, "transformer.wte", config.vocabulary, config.width, kGptDeviation),
      places_(parameters_, "transformer.wpe", config.context, config.width, kGptDeviation),
      trunk_(parameters_, config),
      output_(config.tied
                  ? tokens_
                  : Embedding(parameters_, "lm_head", config.vocabulary, config.width, kGptDeviation)) {}

ConstMatrix Gpt::states(std::span<const TokenId> tokens, Packing packing, Dropout dropout,
                        Memory& memory) const {
  memory.tokens = tokens;
  memory.packing = packing;
  memory.dropout = dropout;
  const auto weights = parameters_.values();
  const Matrix embedded = memory.embedded.shaped(tokens.size(), config_.width);
  std::size_t row = 0;
  for (const std::size_t length : packing.lengths) {
    copy(places_.table(weights).some_rows(packing.past, length), embedded.some_rows(row, length));
    row += length;
  }
  for (row = 0; row < tokens.size(); ++row)
    tokens_.forward(weights, index_of(tokens[row]), embedded.some_rows(row, 1));
  dropout.part(AfterEmbedding).apply(embedded);
  return trunk_.forward(weights, embedded, packing, dropout.part(InTrunk), memory.trunk);
}

void Gpt::states_backward(Memory& memory, ConstMatrix d_states, std::span<float> gradient) const {
  const Matrix d_embedded = trunk_.backward(parameters_.values(), memory.trunk, d_states, gradient);
  memory.dropout.part(AfterEmbedding).apply(d_embedded);
  std::size_t row = 0;
  for (const std::size_t length : memory.packing.lengths) {
    places_.backward(0, d_embedded.some_rows(row, length), gradient);
    row += length;
  }
  for (row = 0; row < memory.tokens.size(); ++row)
    tokens_.backward(index_of(memory.tokens[row]), d_embedded.some_rows(row, 1), gradient);
}

void Gpt::logits(ConstMatrix states, Matrix out) const {
  multiply(states, transposed(output_.table(parameters_.values())), out);
}

void Gpt::logits_backward(ConstMatrix states, ConstMatrix d_logits, Matrix d_states,
                          std::span<float> gradient) const {
  multiply(d_logits, output_.table(parameters_.values()), d_states);
  multiply_add(transposed(d_logits), states, output_.table(gradient));
}

}  // namespace plypipe
