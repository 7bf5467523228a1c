#pragma once

#include <span>
#include <vector>

#include "gpt/config.hpp"
#include "gpt/tokenizer.hpp"
#include "nn/linear.hpp"
#include "nn/transformer.hpp"

namespace plypipe::gpt {

// GPT-2, with the tensor names and shapes of GPT2LMHeadModel in transformers.
class Network {
 public:
  // All that one thread needs for its passes.
  struct Memory {
    std::span<const tokens::TokenId> tokens;
    nn::Packing packing;
    nn::Dropout dropout;
    nn::Scratch embedded, states, d_stream;
    std::vector<nn::Block<nn::Attention>::Activations> blocks;
    nn::Matrix stream;  // After the last block.
    nn::BackwardScratch scratch;
  };

  explicit Network(const Config& config);  // With weights of 0.

  // Puts sines and cosines in the first columns of the places, so that a block can look back by a fixed
  // distance, and tell whose turn it is, from the first step.
  void start_places_as_waves();

  const Config& config() const { return config_; }
  nn::Parameters& parameters() { return parameters_; }
  const nn::Parameters& parameters() const { return parameters_; }

  // The state after each token, a row each. Tokens must be in the vocabulary, and sequences fit the context.
  // `tokens`, and the lengths of `packing`, must last until the backward pass.
  nn::ConstMatrix states(std::span<const tokens::TokenId> tokens, nn::Packing packing, nn::Dropout dropout,
                         Memory& memory) const;
  void states_backward(Memory& memory, nn::ConstMatrix d_states, std::span<float> gradient) const;

  // A separate step, since logits are large and wanted for few rows at a time. out: [rows, vocabulary].
  void logits(nn::ConstMatrix states, nn::Matrix out) const;
  void logits_backward(nn::ConstMatrix states, nn::ConstMatrix d_logits, nn::Matrix d_states,
                       std::span<float> gradient) const;

 private:
  friend class Decoder;  // The same pass, a token at a time.

  Config config_;
  nn::Parameters parameters_;
  nn::Embedding tokens_, places_;
  std::vector<nn::Block<nn::Attention>> blocks_;
  nn::LayerNorm norm_;
  nn::Embedding output_;
};

}  // namespace plypipe::gpt
