#pragma once

#include <span>
#include <string>

#include "games/game.hpp"
#include "games/quality.hpp"

namespace plypipe::inline formats {

// PGN's export format: the seven-tag roster first, SAN, lines under 80 characters, and a blank line
// at the end. Clocks and evals become [%clk] and [%eval] comments.
// Reviews, of which there are none or one for each move, become glyphs, comments and variations.
void append_pgn(std::string& out, const Game& game, std::span<const Review> reviews = {});

}  // namespace plypipe::inline formats
