#pragma once

#include <string_view>
#include <vector>

#include "games/game.hpp"

namespace plypipe::inline games {

// A tag holds them, so every format does. It has a word a ply, such as "e2e4:0.6,d2d4:0.4" or "-", about the
// position before that move.
inline constexpr std::string_view kSharesTag = "MoveShares";

void set_move_shares(Game& game, const std::vector<MoveShares>& by_ply);
std::vector<MoveShares> move_shares_of(const Game& game);  // Empty without the tag. Throws Error.

}  // namespace plypipe::inline games
