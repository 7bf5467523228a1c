#pragma once

#include <string>
#include <vector>

#include "chess/position.hpp"
#include "io/tsv.hpp"

namespace plypipe::report {

// A game to show on boards.
struct ShownGame {
  std::string title;
  Position start;
  std::vector<Move> moves;
};

// The first game in a table of gamemoves that has the columns fen and san.
ShownGame read_first_game(TsvReader& table);

std::string movetext(const ShownGame& game);
// Boards at even steps through the game, from left to right, and the last position at the end.
std::string diagrams_svg(const ShownGame& game);

}  // namespace plypipe::report
