#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "chess/position.hpp"
#include "tokens/vocabulary.hpp"

namespace plypipe {

constexpr std::size_t index_of(TokenId token) { return static_cast<std::size_t>(token); }

// The part of a condition token that its alternatives share: "<white:" of "<white:1500>". Empty for others.
std::string_view condition_kind(std::string_view token);

// How games become a model's tokens: the begin token, any conditions, the moves, the end token.
struct Lexicon {
  // Throws Error, naming `place`, unless the vocabulary is one of chess moves.
  Lexicon(Vocabulary words, std::string_view place);

  // A move's token. In SAN it tries again without the check mark, which some vocabularies leave out.
  std::optional<TokenId> find_move(std::string_view text) const;
  std::optional<TokenId> token_of(const Position& position, Move move) const;
  // The legal move that a token means, or no move.
  Move move_of(const Position& position, TokenId token) const;

  Vocabulary vocabulary;
  Notation notation;
  SpecialTokens special;
  std::vector<TokenId> moves;       // All tokens that spell a move.
  std::vector<TokenId> conditions;  // For each kind that the model learned with, its commonest token.
};

}  // namespace plypipe
