#pragma once

#include <string_view>
#include <vector>

#include "games/game.hpp"

namespace plypipe::inline games {

// How a search divides its trust among the moves of one position. The shares add up to 1, or there are none.
struct MoveShare {
  Move move;
  float share;
};
using MoveShares = std::vector<MoveShare>;

// A tag holds them, so every format does. It has a word a ply, such as "e2e4:0.6,d2d4:0.4" or "-", about the
// position before that move.
inline constexpr std::string_view kSharesTag = "MoveShares";

void set_move_shares(Game& game, const std::vector<MoveShares>& by_ply);
std::vector<MoveShares> move_shares_of(const Game& game);  // Empty without the tag. Throws Error.

}  // namespace plypipe::inline games
