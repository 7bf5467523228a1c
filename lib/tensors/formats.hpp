#pragma once

#include <cstdint>
#include <span>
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
  std::size_t history = 0;        // Earlier boards, the latest first, each with the planes of the pieces.
  // With Black to move, ranks are flipped, colours swapped and the label negated. Not so the side plane.
  bool mover_view = false;

  void add_planes(std::string_view name);  // Throws UsageError.
  Color viewer(const Position& position) const { return mover_view ? position.mover() : White; }
  std::size_t planes() const {
    return 12 * (1 + history) + (side_plane ? 1 : 0) + (castling_planes ? 4 : 0) + (en_passant_plane ? 1 : 0);
  }
};

// Calls `set` with the index of each one in the board of the line's last position.
template <class Set>
void for_each_one(const DenseLayout& layout, std::span<const Position> line, const Set& set) {
  const Position& position = line.back();
  const Color viewer = layout.viewer(position);
  const std::size_t planes = layout.planes();
  std::size_t plane = 0;
  const auto cell = [&](Square square) {
    return (viewer == White ? flip_rank(square) : square) * planes + plane;
  };
  const auto add_plane = [&](Bitboard ones) {
    for (const Square square : Squares(ones)) set(cell(square));
    ++plane;
  };
  const auto add_uniform_plane = [&](bool ones) { add_plane(ones ? ~Bitboard{0} : 0); };
  const auto add_pieces = [&](const Position& board) {
    for (const Square square : Squares(board.occupied()))
      set(cell(square) + (board.color_on(square) ^ viewer) * 6 + board.type_on(square));
    plane += 12;
  };

  add_pieces(position);
  if (layout.side_plane) add_uniform_plane(position.mover() == White);
  if (layout.castling_planes)
    for (const Color color : {viewer, ~viewer})
      for (const Wing wing : {Wing::Kingside, Wing::Queenside})
        add_uniform_plane(position.castling_rook(color, wing) != NoSquare);
  if (layout.en_passant_plane) add_plane(position.en_passant() == NoSquare ? 0 : bit(position.en_passant()));
  for (std::size_t back = 1; back <= layout.history && back < line.size(); ++back)
    add_pieces(line[line.size() - 1 - back]);
}

// Subtraction, unlike negation, makes no negative zero.
constexpr float seen_by(Color viewer, float for_white) { return viewer == White ? for_white : 0 - for_white; }

// The start of a .npy file, whose size does not depend on `rows`. `fields` is a list in numpy's notation.
std::string npy_header(std::string_view fields, std::uint64_t rows);

// Rows of a board x and a label y.
std::string labelled_npy_fields(const DenseLayout& layout);
void append_npy_row(std::string& out, const DenseLayout& layout, const Position& position, float white_label);

// The formats of other NNUE trainers. The record must be the position's, with a score and a result.

// The trainers pack a position into room for this many pieces.
inline constexpr int kMostTrainerPieces = 32;

// bullet's "FEN | score | result", for White.
void append_bullet_line(std::string& out, const Position& position, const TensorRecord& record);

// Stockfish's .plain, for the side to move. The record must have a next move.
void append_plain_entry(std::string& out, const Position& position, const TensorRecord& record);

// viriformat's PackedBoard and ScoredMove, likewise. `eval` is what the record's score was made from.
void append_packed_entry(std::string& out, const Position& position, const TensorRecord& record, Eval eval);

}  // namespace plypipe::tensors
