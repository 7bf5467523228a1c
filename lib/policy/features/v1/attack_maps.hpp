#pragma once

#include <array>

#include "chess/position.hpp"

namespace plypipe::policy::v1 {

// Who attacks what in a position. Pins are not seen.
class AttackMaps {
 public:
  explicit AttackMaps(const Position& position);

  Bitboard reach(Square piece) const { return reach_[piece]; }  // Not for a pawn.
  Bitboard by(Color color) const { return once_[color]; }
  Bitboard by(Color color, PieceType type) const { return by_type_[color][type]; }
  int count(Color color, Square square) const {  // Up to 2.
    return int{has(once_[color], square)} + int{has(twice_[color], square)};
  }
  PieceType cheapest(Color color, Square square) const;  // NoPiece if none attacks it.

  // Pieces but the king that are attacked by a cheaper one, or by more than defend them.
  Bitboard loose(Color color) const { return loose_[color]; }
  // Where a piece of that type could stand without being loose, if it defended nothing itself.
  Bitboard safe_for(Color color, PieceType type) const;
  // The squares from which the colour's pieces, pawns aside, could give a check that only the king could
  // take.
  Bitboard checks(const Position& position, Color color, PieceType type) const;

  // Whether the colour, were it to move, would mate at once with one of those checks.
  bool mates(const Position& position, Color color) const;

 private:
  void add(Color color, PieceType type, Bitboard squares);
  Bitboard by_cheaper(Color color, PieceType type) const;

  std::array<Bitboard, 64> reach_;
  std::array<std::array<Bitboard, 6>, 2> by_type_{};
  std::array<Bitboard, 2> once_{}, twice_{}, loose_{};
};

constexpr Bitboard forward(Color color, Bitboard squares) {
  return color == White ? squares << 8 : squares >> 8;
}
constexpr Bitboard leftward(Bitboard squares) { return (squares & ~file_squares(0)) >> 1; }
constexpr Bitboard rightward(Bitboard squares) { return (squares & ~file_squares(7)) << 1; }
constexpr Bitboard beside(Bitboard squares) { return leftward(squares) | rightward(squares); }

// The squares ahead of these, on their files.
constexpr Bitboard ahead(Color color, Bitboard squares) {
  squares = forward(color, squares);
  for (const int shift : {8, 16, 32}) squares |= color == White ? squares << shift : squares >> shift;
  return squares;
}

}  // namespace plypipe::policy::v1
