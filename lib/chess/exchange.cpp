#include "chess/exchange.hpp"

#include <algorithm>

namespace plypipe::inline chess {
namespace {

// The captures that follow a move, on its target square.
class Exchange {
 public:
  Exchange(const Position& position, Move move)
      : position_(position), square_(move.to()), side_(~position.mover()) {
    left_ = position.occupied() & ~bit(move.from()) & ~bit(square_);
    if (move.kind() == Move::EnPassant) left_ ^= bit(en_passant_victim(move));
  }

  // Makes the next capture with the cheapest piece and returns its type, or NoPiece if there is none.
  PieceType capture() {
    const Bitboard takers = attackers(side_);
    if (takers == 0) return NoPiece;
    auto type = Pawn;
    while ((takers & position_.pieces(type)) == 0) type = static_cast<PieceType>(type + 1);
    left_ ^= bit(first_square(takers & position_.pieces(type)));
    side_ = ~side_;
    return type == King && attackers(side_) != 0 ? NoPiece : type;
  }

 private:
  Bitboard attackers(Color color) const { return position_.attackers(color, square_, left_) & left_; }

  const Position& position_;
  Square square_;
  Color side_;
  Bitboard left_;
};

int value_at_stake(const Position& position, Move move) {
  return kPieceValues[move.kind() == Move::Promotion ? move.promotion() : position.type_on(move.from())];
}

int gain_from_capturing(Exchange& exchange, int at_stake) {
  const PieceType taker = exchange.capture();
  return taker == NoPiece ? 0 : std::max(0, at_stake - gain_from_capturing(exchange, kPieceValues[taker]));
}

}  // namespace

int material_won(const Position& position, Move move) {
  switch (move.kind()) {
    case Move::Castling: return 0;
    case Move::EnPassant: return kPieceValues[Pawn];
    case Move::Promotion:
      return kPieceValues[position.type_on(move.to())] + kPieceValues[move.promotion()] - kPieceValues[Pawn];
    default: return kPieceValues[position.type_on(move.to())];
  }
}

int exchange_gain(const Position& position, Move move) {
  if (move.kind() == Move::Castling) return 0;
  Exchange exchange(position, move);
  return material_won(position, move) - gain_from_capturing(exchange, value_at_stake(position, move));
}

bool exchange_reaches(const Position& position, Move move, int threshold) {
  int surplus = material_won(position, move) - threshold;
  if (surplus < 0 || move.kind() == Move::Castling) return surplus >= 0;
  int at_stake = value_at_stake(position, move);
  Exchange exchange(position, move);
  // A round is their capture and our reply. Whoever is content with the balance may stop.
  while (surplus < at_stake) {
    const PieceType theirs = exchange.capture();
    if (theirs == NoPiece) return true;
    surplus += kPieceValues[theirs] - at_stake;
    if (surplus < 0) return false;
    const PieceType ours = exchange.capture();
    if (ours == NoPiece) return false;
    at_stake = kPieceValues[ours];
  }
  return true;
}

}  // namespace plypipe::inline chess
