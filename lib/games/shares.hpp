#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "games/game.hpp"

namespace plypipe::inline games {

// PGN holds a move's shares as [%shares e2e4:0.6,d2d4:0.4]. Older files have a tag with such a word for each
// ply.
inline constexpr std::string_view kSharesCommand = "shares", kSharesTag = "MoveShares";

std::string shares_text(const MoveShares& shares, bool chess960);
// "-" is none. Throws Error, which names the ply of the move at `index`.
MoveShares parse_shares(std::string_view text, const Position& position, std::size_t index);

void set_move_shares(Game& game, const std::vector<MoveShares>& by_ply);  // Leaves out the tiniest.
// An entry for each ply, or for a position, or none at all. The reader must have been asked for
// GameDetail::shares.
std::vector<MoveShares> move_shares_of(const Game& game);

}  // namespace plypipe::inline games
