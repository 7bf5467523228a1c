#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/writer.hpp"

namespace plypipe::puzzles {

// A puzzle is a Game that starts before the opponent's mistake and ends with a move of the solver. Lichess's
// columns are its tags.

// Why the record is no puzzle. Empty if it is one.
std::string_view flaw_of(const Game& record);

// The solution's move, and any other mate if that one mates.
std::vector<Move> right_moves(const Position& position, Move solution);

int material_lead(const Position& position, Color side);  // In centipawns.

// Of the position that the solver sees.
std::uint64_t key_of(const Game& puzzle);

void give_id(Game& puzzle);  // Unless it has one.

// An empty value removes the tag.
void set_tag(Game& puzzle, std::string_view name, std::string value);

// As for games, but CSV is Lichess's table.
std::string puzzles_header(GameFormat format);
std::string text_of(const Game& puzzle, GameFormat format);
bool is_lichess_column(std::string_view name);

}  // namespace plypipe::puzzles
