#pragma once

#include <span>
#include <string>

#include "games/game.hpp"

namespace plypipe::inline formats {

// PGN's export format: the seven-tag roster first, SAN, and a blank line at the end. A user's keys become
// tags.
void append_pgn(std::string& out, const Game& game);

}  // namespace plypipe::inline formats
