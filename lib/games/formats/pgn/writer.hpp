#pragma once

#include <string>

#include "games/game.hpp"

namespace plypipe::inline games {

// PGN's export format: the seven-tag roster first, SAN, lines under 80 characters, and a blank line
// at the end. Clocks and evals become [%clk] and [%eval] comments.
void append_pgn(std::string& out, const Game& game);

}  // namespace plypipe::inline games
