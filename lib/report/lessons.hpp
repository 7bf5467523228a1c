#pragma once

#include <string>
#include <vector>

#include "games/game.hpp"
#include "io/tsv.hpp"
#include "report/review.hpp"

// What a report shows on boards.

namespace plypipe::report {

struct ShownGame {
  std::string title;
  Position start;
  std::vector<Move> moves;
};

// The first game in a table of gamemoves that has the columns fen and san.
ShownGame read_first_game(TsvReader& table);

// The last twenty of a file, from the easiest.
struct Puzzles {
  std::vector<Game> last;
  std::uint64_t count = 0;
};
Puzzles read_puzzles(Input input);

// These give articles with a board each.
std::string game_html(const ShownGame& game, std::string_view name);  // The name stands in for a title.
std::string lessons_html(const Review& review);
std::string puzzles_html(const Puzzles& puzzles);

}  // namespace plypipe::report
