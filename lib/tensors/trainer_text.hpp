#pragma once

#include <string>

#include "tensors/record.hpp"

namespace plypipe {

// The text formats of other NNUE trainers. The record must be the position's, with a score and a result.

// Both trainers pack a position into room for this many pieces.
inline constexpr int kMostTrainerPieces = 32;

// bullet's "FEN | score | result", for White.
void append_bullet_line(std::string& out, const Position& position, const TensorRecord& record);

// Stockfish's .plain, for the side to move. The record must have a next move.
void append_plain_entry(std::string& out, const Position& position, const TensorRecord& record);

}  // namespace plypipe
