#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include "formats/format.hpp"

// viriformat, the packed games of the bullet trainer: github.com/cosmobobak/viriformat. A game is a
// PackedBoard and its ScoredMoves, and ends in one that is all zeros.

namespace plypipe::inline formats {

struct PackedBoard {
  static constexpr int kCastlingRook = 6, kBlackPiece = 8, kBlackToMove = 128;

  Bitboard occupied = 0;
  std::array<std::uint8_t, 16> pieces{};  // Half a byte for each, from a1 on: a PieceType, or kCastlingRook.
  std::uint8_t en_passant_and_mover = 0, halfmove_clock = 0;
  std::uint16_t move_number = 0;
  std::int16_t unused_score = 0;
  std::uint8_t half_points_of_white = 0, spare = 0;

  static PackedBoard of(const Position& position, Result result);  // 32 pieces at most, and a known result.
  bool is_well_formed() const;
  Position position() const;  // It must be well formed. Throws Error if it is impossible.
};

struct ScoredMove {
  Move move{};
  std::int16_t score = 0;  // For White, of the position in which the move is made.
};

static_assert(sizeof(PackedBoard) == 32 && sizeof(ScoredMove) == 4);

// A record's evals follow their moves, so this tag holds the score that comes with the first move.
inline constexpr std::string_view kStartEvalTag = "StartEval";

// The format has no magic, but no text begins as a board does. Ask before the input is taken for text.
bool holds_viriformat(Input& input);
std::unique_ptr<Format> viriformat();

}  // namespace plypipe::inline formats
