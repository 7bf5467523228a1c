#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "chess/position.hpp"

// A board to step through. Each position is worked out here, so that the script needs no rules of chess.

namespace plypipe::report {

struct Line {
  std::string label;
  std::vector<Move> moves;
};

struct Board {
  Position start;
  Color bottom = White;
  std::vector<Line> lines;  // All from the start. The arrow keys follow the first until another is chosen.
  Move last{};              // The one that led to the start, if it is to be marked.
  bool is_puzzle = false;   // The first line is the solution, and the lines are hidden until it is tried.
  bool shows_end = false;   // Of the first line, in place of the start.
};

std::string board_html(const Board& board);

std::string numbered(const Position& position, Move move);  // "12... Nf6"

// What a page with boards needs once: rules for its style, the script, and the policy that lets only that
// run.
std::string_view board_style();
std::string_view board_script();
std::string board_script_policy();

}  // namespace plypipe::report
