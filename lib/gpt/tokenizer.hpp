#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "chess/position.hpp"
#include "nn/softmax.hpp"
#include "tokens/vocabulary.hpp"

namespace plypipe::gpt {

// How games become a model's tokens: the begin token, any conditions, the moves, the end token.
struct MoveTokenizer {
  // Throws Error, naming `place`, unless the vocabulary is one of chess moves.
  MoveTokenizer(tokens::Vocabulary words, std::string_view place);

  // A move's token. In SAN it tries again without the check mark, which some vocabularies leave out.
  std::optional<tokens::TokenId> find_move(std::string_view text) const;
  std::optional<tokens::TokenId> token_of(const Position& position, Move move) const;
  // The legal move that a token means, or no move.
  Move move_of(const Position& position, tokens::TokenId token) const;
  std::size_t first_move() const {
    return conditions.size() + (special.begin ? 1 : 0);
  }  // Its index in a game.

  tokens::Vocabulary vocabulary;
  tokens::Notation notation;
  tokens::SpecialTokens special;
  std::vector<tokens::TokenId> moves;       // All tokens that spell a move.
  std::vector<tokens::TokenId> conditions;  // For each kind that the model learned with, its commonest token.
};

// The logit of each move. Moves that the vocabulary lacks share the probability of its unknown token, or
// without one that of its least likely token.
std::vector<float> move_logits(const MoveTokenizer& tokenizer, const Position& position,
                               std::span<const Move> moves, std::span<const float> logits);

// Draws among all tokens that spell a move, legal or not, until one is legal or `tries` have failed.
// A token that failed is not drawn again.
tokens::TokenId draw_unmasked(const MoveTokenizer& tokenizer, const Position& position,
                              std::span<const float> logits, double temperature, int tries, Random& random);

}  // namespace plypipe::gpt
