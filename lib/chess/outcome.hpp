#pragma once

#include "chess/position.hpp"

namespace plypipe {

bool has_legal_move(const Position& position);
bool is_checkmate(const Position& position);
bool is_stalemate(const Position& position);

// Whether material alone rules out any mate by this colour, however badly the other plays.
bool cannot_mate(const Position& position, Color color);
bool is_insufficient_material(const Position& position);

}  // namespace plypipe
