#include "policy/features/v1/attack_maps.hpp"

#include "chess/outcome.hpp"

namespace plypipe::policy::v1 {

AttackMaps::AttackMaps(const Position& position) {
  for (const Color color : {White, Black}) {
    const Bitboard pawns = forward(color, position.pieces(color, Pawn));
    add(color, Pawn, leftward(pawns));
    add(color, Pawn, rightward(pawns));
    const auto add_all = [&](PieceType type) {
      for (const Square from : Squares(position.pieces(color, type)))
        add(color, type, reach_[from] = piece_attacks(type, from, position.occupied()));
    };
    add_all(Knight);
    add_all(Bishop);
    add_all(Rook);
    add_all(Queen);
    add_all(King);
  }
  for (const Color color : {White, Black}) {
    const Bitboard outnumbered = (once_[~color] & ~once_[color]) | (twice_[~color] & ~twice_[color]);
    for (const PieceType type : {Pawn, Knight, Bishop, Rook, Queen})
      loose_[color] |= position.pieces(color, type) & (outnumbered | by_cheaper(~color, type));
  }
}

void AttackMaps::add(Color color, PieceType type, Bitboard squares) {
  twice_[color] |= once_[color] & squares;
  once_[color] |= squares;
  by_type_[color][type] |= squares;
}

Bitboard AttackMaps::by_cheaper(Color color, PieceType type) const {
  const auto& attacks = by_type_[color];
  switch (type) {
    case Pawn: return 0;
    case Knight:
    case Bishop: return attacks[Pawn];
    case Rook: return attacks[Pawn] | attacks[Knight] | attacks[Bishop];
    case Queen: return attacks[Pawn] | attacks[Knight] | attacks[Bishop] | attacks[Rook];
    default: return once_[color];
  }
}

PieceType AttackMaps::cheapest(Color color, Square square) const {
  unsigned types = 1U << NoPiece;
  for (unsigned type = Pawn; type <= King; ++type)
    types |= unsigned{has(by_type_[color][type], square)} << type;
  return static_cast<PieceType>(std::countr_zero(types));
}

Bitboard AttackMaps::safe_for(Color color, PieceType type) const {
  return ~by_cheaper(~color, type) & (~once_[~color] | twice_[color]);
}

Bitboard AttackMaps::checks(const Position& position, Color color, PieceType type) const {
  const Bitboard guarded = twice_[~color] | (once_[~color] & ~(by_type_[~color][King] & twice_[color]));
  const Bitboard open = by_type_[color][type] & ~position.pieces(color) & ~guarded;
  return open == 0 ? 0 : open & piece_attacks(type, position.king(~color), position.occupied());
}

bool AttackMaps::mates(const Position& position, Color color) const {
  if (position.mover() != color && position.in_check()) return false;
  const Bitboard flights = by_type_[~color][King] & ~position.pieces(~color) & ~once_[color];
  for (const PieceType type : {Queen, Rook, Bishop, Knight})
    for (const Square to : Squares(checks(position, color, type))) {
      if ((flights & ~kAttacks.on_empty_board[color][type][to] & ~bit(to)) != 0) continue;
      Position turned = position;
      if (turned.mover() != color) turned.pass();
      for (const Square from : Squares(position.pieces(color, type)))
        if (has(reach_[from], to) && turned.step_keeps_king_safe(from, to) &&
            is_checkmate(after(turned, Move(from, to))))
          return true;
    }
  return false;
}

}  // namespace plypipe::policy::v1
