#pragma once

#include <string>

#include "analysis/move_ranker.hpp"
#include "analysis/move_selection.hpp"
#include "games/game.hpp"

// The table of movepredict(1).

namespace plypipe {

// In a puzzle only the solver's moves are asked for, and any mate is as good as the move given.
enum class Exercise { Games, Puzzles };

std::string move_table_header(Exercise exercise);

// Asks about each selected move of the record, and appends a row for it.
void append_move_rows(std::string& out, const Game& record, Exercise exercise, const MoveSelection& selection,
                      MoveRanker& ranker);

}  // namespace plypipe
