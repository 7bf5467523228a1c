#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "engine/engine.hpp"
#include "games/game.hpp"
#include "gpt/network.hpp"
#include "gpt/tokenizer.hpp"

namespace plypipe::gpt {

// Turns a game in progress into the tokens that a model is to continue.
class Prompt {
 public:
  explicit Prompt(const MoveTokenizer& tokenizer) : tokenizer_(tokenizer) {}

  // Condition tokens, such as "<white:2000> <speed:blitz>", to use whatever the game. Throws Error for one of
  // a kind that the model did not learn with, and then changes nothing.
  void choose_conditions(std::string_view words);
  void choose_rating(std::optional<int> rating) {
    rating_ = rating;
  }  // Of both sides, unless those say otherwise.

  // The moves are from the standard start. Each condition is the chosen one, or else that of `context`, or
  // else the commonest in training. Without `result`, which would give a game away, it is a win for the side
  // to move. Valid until the next call.
  const std::vector<tokens::TokenId>& tokens(const std::vector<Move>& moves,
                                             const engine::GameContext* context,
                                             std::optional<Result> result = {});

  bool depends_on_mover() const;

 private:
  std::vector<tokens::TokenId> conditions(Result result, const engine::GameContext* context) const;

  const MoveTokenizer& tokenizer_;
  std::optional<int> rating_;
  std::vector<tokens::TokenId> chosen_, tokens_;
};

// Predicts the next token. It keeps the keys and values of the last sequence that it saw, so a sequence that
// begins the same way costs only its new tokens.
class Predictor {
 public:
  explicit Predictor(const Network& model) : model_(model) {}

  // The logits after a sequence that is not empty, valid until the next call.
  std::span<const float> next_logits(std::span<const tokens::TokenId> sequence);

 private:
  const Network& model_;
  std::vector<tokens::TokenId> cached_;
  Network::Memory memory_;
  nn::Scratch logits_;
};

// How many of a sequence's first tokens are left out to make it fit the context. Positions are absolute, so
// moving the window empties the cache; it therefore moves half a context at a time. It moves by an even
// number, so that White's moves keep the places that they have in training.
std::size_t window_start(std::size_t length, std::size_t context);

}  // namespace plypipe::gpt
