// Where a move takes its piece, and how well it stands there.

#include "policy/features/v1/move.hpp"

namespace plypipe::policy::v1 {
namespace {

int special_kind(Move move) {
  if (move.kind() == Move::Promotion) return move.promotion() - Knight;
  return move.kind() == Move::EnPassant ? 4 : 5 + int{move.to() > move.from()};
}

// The squares from which no pawn of the other colour can be met or passed by.
Bitboard clear_run(const Position& position, Color color) {
  const Bitboard barred = ahead(~color, position.pieces(~color, Pawn));
  return ~(barred | beside(barred));
}

int steps_to_nearest(Square from, Bitboard squares) {
  int nearest = 7;
  for (const Square square : Squares(squares)) nearest = std::min(nearest, king_steps(from, square));
  return nearest;
}

}  // namespace

void MoveFeaturiser::step() {
  const Position& position = context_.position;
  const Square from = from_.square, to = to_.square;
  add(kFrom(piece_, view_(from)));
  add(kTo(piece_, view_(to)));
  add(kDirectionAndLength(piece_, direction(from, to), king_steps(from, to)));
  if (has(position.pieces(them_), to))
    add(kVictimAndItsDefence(piece_, position.type_on(to), has(next_attacks_.by(them_), to)));
  if (move_.kind() != Move::Normal) add(kSpecial(special_kind(move_)));
  const Bitboard lost_rights = position.castling_rooks() & ~next_.castling_rooks() & position.pieces(us_);
  add(kPhaseAndLostCastling(piece_, context_.phase, lost_rights != 0));
}

void MoveFeaturiser::footing(const End& end) {
  const auto& [index, position, attacks, square, reach] = end;
  add(kAttackerAndDefenders(index, piece_, attacks.cheapest(them_, square), attacks.count(us_, square)));
  add(kDefenderAndAttackers(index, attacks.cheapest(us_, square), attacks.count(them_, square)));
  if (piece_ != Pawn)
    add(kMobility(
        index, piece_,
        Mobility::of(std::popcount(reach & ~position.pieces(us_) & attacks.safe_for(us_, piece_)))));

  const Bitboard ours = position.pieces(us_, Pawn) & ~bit(square), file = file_squares(file_of(square));
  const Bitboard front = ahead(us_, bit(square));
  add(kPawnsAround(index, piece_,
                   int{(ours & front) != 0} | int{(ours & file & ~front) != 0} << 1 |
                       int{(position.pieces(them_, Pawn) & front) != 0} << 2 |
                       int{(ours & beside(file)) != 0} << 3));
}

void MoveFeaturiser::surroundings() {
  const Square from = from_.square, to = to_.square;
  const Bitboard their_pawns = next_.pieces(them_, Pawn);
  add(kKickedAndOutpost(piece_,
                        has(beside(forward(them_, forward(them_, their_pawns) & ~next_.occupied())), to),
                        !has(beside(ahead(them_, their_pawns)), to)));

  const int kind = int{piece_ != Pawn} + int{piece_ == King};
  for (const Square square : Squares(king_attacks(to) & next_.occupied()))
    add(kNeighbour(kind, view_.offset(to, square, 1), view_.piece(next_, square)));

  for (const Color color : {us_, them_}) {
    const Square king = context_.position.king(color);
    const int steps = king_steps(king, to);
    add(kKingDistanceAndApproach(color == them_, piece_, steps, trend(king_steps(king, from), steps)));
  }
  add(kKingOffset(piece_ == King, view_.offset(next_.king(them_), to, 3)));
}

void MoveFeaturiser::pawn_play() {
  const Square from = from_.square, to = to_.square;
  if (piece_ == King) {
    for (const Color color : {us_, them_}) {
      const Bitboard pawns = context_.position.pieces(color, Pawn);
      const Bitboard passed = pawns & clear_run(context_.position, color);
      const Bitboard goals = passed != 0 ? passed : pawns;
      const int steps = steps_to_nearest(to, goals);
      add(kPawnDistanceAndApproach(color == them_, steps, trend(steps_to_nearest(from, goals), steps)));
    }
  }
  if (piece_ != Pawn) return;
  for (const Square square : Squares(next_.pieces(Pawn) | next_.pieces(Knight)))
    if (king_steps(square, to) == 2)
      add(kNearPawnOrKnight(view_.offset(to, square, 2),
                            2 * int{next_.color_on(square) == them_} + next_.type_on(square)));
  if (!has(clear_run(next_, us_), to)) return;
  const int rank = rank_of(view_(to));
  const Square goal = square_at(file_of(to), back_rank(them_));
  add(kPassedPawnRankFreeAndUnstoppable(rank, (ahead(us_, bit(to)) & next_.occupied()) == 0,
                                        king_steps(next_.king(them_), goal) > 8 - rank));
}

}  // namespace plypipe::policy::v1
