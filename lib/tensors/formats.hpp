#pragma once

#include <cstdint>
#include <string>

#include "chess/position.hpp"
#include "tensors/record.hpp"

namespace plypipe::tensors {

// A one-hot board [8, 8, planes]: row 0 is rank 8, column 0 is file a, and the planes are PNBRQKpnbrqk
// and then the optional ones in the order below.
struct DenseLayout {
  bool side_plane = false;        // All ones if White is to move.
  bool castling_planes = false;   // Four, in the order KQkq, all ones where the right stands.
  bool en_passant_plane = false;  // The square to which a pawn can capture.
  // With Black to move, ranks are flipped, colours swapped and the label negated. Not so the side plane.
  bool mover_view = false;

  std::size_t planes() const {
    return 12 + (side_plane ? 1 : 0) + (castling_planes ? 4 : 0) + (en_passant_plane ? 1 : 0);
  }
};

// The start of a .npy file of `rows` rows with the fields x and y. Its size does not depend on `rows`.
std::string npy_header(const DenseLayout& layout, std::uint64_t rows);
void append_npy_row(std::string& out, const DenseLayout& layout, const Position& position, float white_label);

// The text formats of other NNUE trainers. The record must be the position's, with a score and a result.

// Both trainers pack a position into room for this many pieces.
inline constexpr int kMostTrainerPieces = 32;

// bullet's "FEN | score | result", for White.
void append_bullet_line(std::string& out, const Position& position, const TensorRecord& record);

// Stockfish's .plain, for the side to move. The record must have a next move.
void append_plain_entry(std::string& out, const Position& position, const TensorRecord& record);

}  // namespace plypipe::tensors
