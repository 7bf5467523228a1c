#pragma once

#include <span>

#include "gpt/lexicon.hpp"
#include "gpt/trunk.hpp"
#include "nn/embedding.hpp"

namespace plypipe {

// GPT-2, with the tensor names and shapes of GPT2LMHeadModel in transformers.
class Gpt {
 public:
  struct Memory {
    std::span<const TokenId> tokens;
    Packing packing;
    Dropout dropout;
    Scratch embedded;
    Trunk::Memory trunk;
  };

  explicit Gpt(const GptConfig& config);  // With weights of 0.

  const GptConfig& config() const { return config_; }
  Parameters& parameters() { return parameters_; }
  const Parameters& parameters() const { return parameters_; }

  // The state after each token, a row each. Tokens must be in the vocabulary, and sequences fit the context.
  // `tokens`, and the lengths of `packing`, must last until the backward pass.
  ConstMatrix states(std::span<const TokenId> tokens, Packing packing, Dropout dropout, Memory& memory) const;
  void states_backward(Memory& memory, ConstMatrix d_states, std::span<float> gradient) const;

  // A separate step, since logits are large and wanted for few rows at a time. out: [rows, vocabulary].
  void logits(ConstMatrix states, Matrix out) const;
  void logits_backward(ConstMatrix states, ConstMatrix d_logits, Matrix d_states,
                       std::span<float> gradient) const;

 private:
  GptConfig config_;
  Parameters parameters_;
  Embedding tokens_, places_;
  Trunk trunk_;
  Embedding output_;
};

}  // namespace plypipe
