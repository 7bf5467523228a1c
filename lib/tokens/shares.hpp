#pragma once

#include <functional>
#include <span>
#include <string>

#include "tokens/vocabulary.hpp"

namespace plypipe::tokens {

// A token of a game if `share` is 0, and else a move that has a share in the place of the next token.
struct IdWithShare {
  static constexpr float kWhole = 65535;

  TokenId id;
  std::uint16_t share;
};

using SpellMove = std::function<std::optional<TokenId>(const Position&, Move)>;

// Appends the tokens of a game, whose moves are those from `first_move` on, each after its shares. Moves that
// cannot be spelled lose theirs.
void append_with_shares(std::string& out, std::span<const TokenId> ids, std::size_t first_move,
                        const Game& game, const SpellMove& spell);

}  // namespace plypipe::tokens
