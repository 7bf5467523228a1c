#pragma once

#include <string>
#include <string_view>

#include "chess/position.hpp"

namespace plypipe {

// Reads FEN, X-FEN or Shredder-FEN. Fields after the side to move may be missing, and EPD operations
// may stand in place of the counters. Castling rights that name a file mean Chess960 in any case.
// Throws Error with the cause.
Position parse_fen(std::string_view fen, bool chess960 = false);

// Chess960 castling rights are written as files (Shredder-FEN), so the text tells which game it is.
// The en passant square appears only when the capture is legal.
std::string to_fen(const Position& position);

}  // namespace plypipe
