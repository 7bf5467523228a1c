#pragma once

#include <array>

#include "chess/position.hpp"

namespace plypipe::inline chess {

// The textbook values in centipawns, by PieceType. The king is never taken, so it needs none.
inline constexpr std::array<int, 7> kPieceValues = {100, 300, 300, 500, 900, 0, 0};

// What a move takes at once, the gain of a promotion included.
int material_won(const Position& position, Move move);

// Static exchange evaluation: the mover's gain in centipawns if both sides go on capturing on the move's
// target, cheapest piece first, for as long as it pays. Pins, checks and later promotions are not seen.
int exchange_gain(const Position& position, Move move);

// Whether exchange_gain is `threshold` or more. Quicker, as it stops once the answer is certain.
bool exchange_reaches(const Position& position, Move move, int threshold);

}  // namespace plypipe::inline chess
