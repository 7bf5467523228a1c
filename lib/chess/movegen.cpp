#include "chess/movegen.hpp"

namespace plypipe::inline chess {
namespace {

Bitboard advance(Color color, Bitboard pawns) { return color == White ? pawns << 8 : pawns >> 8; }

Square behind(Color color, Square square, int ranks) {
  return static_cast<Square>(color == White ? square - 8 * ranks : square + 8 * ranks);
}

void add_pawn_move(Square from, Square to, MoveList& moves) {
  if (!has(kBackRanks, to)) return moves.push_back({from, to});
  for (const PieceType promoted : {Queen, Knight, Rook, Bishop}) moves.push_back({from, to, promoted});
}

template <PieceType... types>
void add_piece_moves(const Position& position, Bitboard targets, MoveList& moves) {
  const auto add = [&](PieceType type) {
    for (const Square from : Squares(position.pieces(position.mover(), type)))
      for (const Square to : Squares(piece_attacks(type, from, position.occupied()) & targets))
        moves.push_back({from, to});
  };
  (add(types), ...);
}

// The squares from which a move may leave the king attacked: its own and those of pinned pieces, or in check
// all.
Bitboard risky_origins(const Position& position) {
  if (position.in_check()) return ~Bitboard{0};
  const Color them = ~position.mover();
  const Square king = position.king(position.mover());
  const auto& reach = kAttacks.on_empty_board[them];
  const Bitboard queens = position.pieces(them, Queen);
  Bitboard risky = bit(king);
  for (const Square slider : Squares((reach[Bishop][king] & (position.pieces(them, Bishop) | queens)) |
                                     (reach[Rook][king] & (position.pieces(them, Rook) | queens))))
    if (const Bitboard shields = between(king, slider) & position.occupied(); (shields & (shields - 1)) == 0)
      risky |= shields;
  return risky;
}

}  // namespace

void add_noisy_moves(const Position& position, MoveList& moves) {
  const Color us = position.mover();
  const Bitboard pawns = position.pieces(us, Pawn), ahead = advance(us, pawns);
  const Bitboard enemies = position.pieces(~us);
  const Bitboard attacked = (ahead & ~file_squares(0)) >> 1 | (ahead & ~file_squares(7)) << 1;

  for (const Square to : Squares(attacked & enemies))
    for (const Square from : Squares(pawn_attacks(~us, to) & pawns)) add_pawn_move(from, to, moves);
  for (const Square to : Squares(ahead & kBackRanks & ~position.occupied()))
    add_pawn_move(behind(us, to, 1), to, moves);
  if (const Square to = position.en_passant(); to != NoSquare)
    for (const Square from : Squares(pawn_attacks(~us, to) & pawns))
      moves.push_back({from, to, Move::EnPassant});
  add_piece_moves<Knight, Bishop, Rook, Queen, King>(position, enemies, moves);
}

void add_quiet_moves(const Position& position, MoveList& moves) {
  const Color us = position.mover();
  const Bitboard empty = ~position.occupied();
  const Bitboard pushed = advance(us, position.pieces(us, Pawn)) & empty & ~kBackRanks;

  for (const Square to : Squares(pushed)) moves.push_back({behind(us, to, 1), to});
  for (const Square to : Squares(advance(us, pushed) & empty & rank_squares(us == White ? 3 : 4)))
    moves.push_back({behind(us, to, 2), to});
  add_piece_moves<Knight, Bishop, Rook, Queen, King>(position, empty, moves);
  if ((position.castling_rooks() & position.pieces(us)) == 0) return;
  for (const Wing wing : {Wing::Kingside, Wing::Queenside})
    if (const Move move = position.castling(wing)) moves.push_back(move);
}

MoveList legal_moves(const Position& position) {
  MoveList candidates, legal;
  add_noisy_moves(position, candidates);
  add_quiet_moves(position, candidates);
  const Bitboard risky = risky_origins(position);
  for (const Move move : candidates)
    if ((!has(risky, move.from()) && move.kind() != Move::EnPassant) || position.keeps_king_safe(move))
      legal.push_back(move);
  return legal;
}

}  // namespace plypipe::inline chess
