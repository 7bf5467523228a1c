#pragma once

#include <optional>
#include <string_view>

#include "chess/position.hpp"

namespace plypipe {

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

// Finds the legal move that the text means, looking back from its target square.
inline Resolution resolve(const Position& position, const MoveText& text) {
  const Color us = position.mover();
  const Bitboard own = text.origins & position.pieces(us), occupied = position.occupied();
  if (text.form > MoveText::Form::Coordinates || own == 0) [[unlikely]]
    return resolve_in_full(position, text);
  const PieceType piece =
      text.form == MoveText::Form::Piece ? text.piece : position.type_on(first_square(own));
  const Bitboard lined_up = own & position.pieces(piece) & kAttacks.origins[us][piece][text.to];
  if (lined_up == 0) [[unlikely]]
    return resolve_in_full(position, text);

  // Two rooks often line up with a square, one of them blocked. Choosing without a branch saves a
  // missed guess, and whatever is unusual collects in one flag.
  const Square low = first_square(lined_up), high = last_square(lined_up);
  const bool low_clear = (between(text.to, low) & occupied) == 0;
  const bool high_clear = (between(text.to, high) & occupied) == 0;
  const auto from = static_cast<Square>(high ^ ((low ^ high) & -int{low_clear}));
  const int clear = int{low_clear} + (int{high_clear} & int{low != high});
  const bool changes_file = file_of(from) != file_of(text.to);
  const int unusual = int{clear != 1} | int{lined_up != (bit(low) | bit(high))} |
                      int{has(position.pieces(us), text.to)} |
                      (int{piece == Pawn} & int{changes_file != has(occupied, text.to)});
  const Move move(from, text.to);
  if (unusual != 0 || !position.keeps_king_safe(move)) [[unlikely]]
    return resolve_in_full(position, text);
  return {move};
}

// The legal move that a text in any notation means, or no move.
Move find_move(const Position& position, std::string_view text);

// The same for strict UCI, as engines and GUIs must write it. Castling may be in either UCI form.
Move find_uci_move(const Position& position, std::string_view text);

}  // namespace plypipe
