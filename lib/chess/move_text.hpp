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

// Finds the legal move that the text means.
Resolution resolve(const Position& position, const MoveText& text);

// The legal move that a text in any notation means, or no move.
Move find_move(const Position& position, std::string_view text);

// The same for strict UCI, as engines and GUIs must write it. Castling may be in either UCI form.
Move find_uci_move(const Position& position, std::string_view text);

}  // namespace plypipe::inline chess
