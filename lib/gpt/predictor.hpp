#pragma once

#include <span>
#include <vector>

#include "gpt/model.hpp"

namespace plypipe {

// Predicts the next token. It keeps the keys and values of the last sequence that it saw, so a sequence that
// begins the same way costs only its new tokens.
class GptPredictor {
 public:
  explicit GptPredictor(const Gpt& model) : model_(model) {}

  // The logits after a sequence that is not empty, valid until the next call.
  std::span<const float> next_logits(std::span<const TokenId> sequence);

 private:
  const Gpt& model_;
  std::vector<TokenId> cached_;
  Gpt::Memory memory_;
  Scratch logits_;
};

// How many of a sequence's first tokens are left out to make it fit the context. Positions are absolute, so
// moving the window empties the cache; it therefore moves half a context at a time. It moves by an even
// number, so that White's moves keep the places that they have in training.
std::size_t window_start(std::size_t length, std::size_t context);

}  // namespace plypipe
