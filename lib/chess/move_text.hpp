#pragma once

#include <optional>
#include <string_view>

#include "chess/position.hpp"

namespace plypipe::inline chess {

// What a written move says, before any position is consulted.
struct MoveText {
  enum class Form : std::uint8_t {
    Piece,        // Nf3, exd5, Ng1-f3
    Coordinates,  // g1f3: the piece is whatever stands there.
    Promotion,
    CastleKingside,
    CastleQueenside,
  };

  Bitboard origins = ~Bitboard{0};  // The squares that the text allows the piece to come from.
  Form form = Form::Piece;
  PieceType piece = Pawn;
  Square to{};
  PieceType promotion = NoPiece;
};

// Spelling only. Takes SAN, long algebraic and UCI, castling with zeros, the usual ways to write a
// promotion, and any trailing check, e.p. or annotation marks.
std::optional<MoveText> parse_move(std::string_view text);

struct Resolution {
  Move move{};  // No move unless exactly one legal move fits.
  bool ambiguous = false;
};

// Handles every form; `resolve` is the quick way in.
Resolution resolve_in_full(const Position& position, const MoveText& text);

// The legal move that the text means, if it is an everyday one: no castling, promotion or en passant,
// and no rival piece that only a pin rules out. It looks back from the target square.
inline Move resolve_everyday(const Position& position, const MoveText& text, PieceType& piece) {
  const Color us = position.mover();
  const Bitboard own = position.pieces(us), occupied = position.occupied();
  piece = text.piece;
  if (text.form != MoveText::Form::Piece) {
    if (text.form != MoveText::Form::Coordinates) return {};
    piece = position.type_on(first_square(text.origins));
    if (piece == NoPiece) return {};
  }
  Bitboard able = own & position.pieces(piece) & text.origins & kAttacks.origins[us][piece][text.to];
  if (several(able)) [[unlikely]] {
    for (const Square from : Squares(able))
      able ^= Bitboard{(between(text.to, from) & occupied) != 0} << from;
    if (several(able)) return {};
  }
  if (able == 0) return {};

  const Square from = first_square(able);
  // A pawn changes file exactly when it captures.
  const Bitboard pawn_fault =
      Bitboard{piece == Pawn} & (Bitboard{file_of(from) != file_of(text.to)} ^ occupied >> text.to);
  const Bitboard faults = (between(text.to, from) & occupied) | (own & bit(text.to)) | pawn_fault;
  return faults == 0 && position.step_keeps_king_safe(from, text.to) ? Move(from, text.to) : Move{};
}

// Finds the legal move that the text means.
inline Resolution resolve(const Position& position, const MoveText& text) {
  PieceType piece = NoPiece;
  const Move move = resolve_everyday(position, text, piece);
  return move ? Resolution{move} : resolve_in_full(position, text);
}

// Resolves the text and plays it. No move, and no change, unless exactly one legal move fits.
inline Move play_written(Position& position, const MoveText& text) {
  PieceType piece = NoPiece;
  Move move = resolve_everyday(position, text, piece);
  if (move) [[likely]] {
    position.play_step(piece, move.from(), text.to);
    return move;
  }
  move = resolve_in_full(position, text).move;
  if (move) position.play(move);
  return move;
}

// The legal move that a text in any notation means, or no move.
Move find_move(const Position& position, std::string_view text);

// The same for strict UCI, as engines and GUIs must write it. Castling may be in either UCI form.
Move find_uci_move(const Position& position, std::string_view text);

}  // namespace plypipe::inline chess
