#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "games/game.hpp"

namespace plypipe {

// An eval in one number: centipawns for White up to kMostCentipawns, or kMateScore less the moves to mate.
using WhiteScore = std::int16_t;
inline constexpr WhiteScore kMostCentipawns = 9000;
inline constexpr WhiteScore kMateScore = 10000;

WhiteScore white_score(Eval eval, Color mover);
WhiteScore scaled(WhiteScore score, double factor);  // Leaves a mate as it is.

// A position of a game, laid out as in the tensor stream: see plypipe-tensors(5).
struct TensorRecord {
  static constexpr WhiteScore kNoScore = std::numeric_limits<WhiteScore>::min();
  enum Flag : std::uint8_t { BlackToMove = 1, Chess960 = 2, EndsInMate = 4, IsPosition = 128 };
  static constexpr int kResultShift = 3;  // Two bits of the flags hold the Result.

  Bitboard black = 0;
  std::array<Bitboard, 3> type_bits{};  // On each square, 0 or 1 + PieceType, lowest bit first.
  std::uint64_t game = 0;               // hash_of_play
  std::uint32_t ply = 0;                // The position is the one after this ply, counted from 0.
  std::uint32_t plies = 1;              // Of the whole game.
  float label = 0;                      // For White.
  WhiteScore score = kNoScore;
  Move next{};  // No move in a game's last position.
  std::uint16_t halfmove_clock = 0;
  std::uint16_t move_number = 1;
  std::array<std::uint8_t, 2> castling_files{};  // [colour]: a bit for each rook that may castle.
  Square en_passant = NoSquare;
  std::uint8_t flags = IsPosition;

  Color mover() const { return (flags & BlackToMove) != 0 ? Black : White; }
  Result result() const { return static_cast<Result>(flags >> kResultShift & 3); }
  bool ends_in_mate() const { return (flags & EndsInMate) != 0; }
  bool has_score() const { return score != kNoScore; }

  Bitboard occupied() const { return type_bits[0] | type_bits[1] | type_bits[2]; }
  Bitboard pieces(Color color) const { return color == Black ? black : occupied() & ~black; }
  Bitboard pieces(PieceType type) const {
    const auto matching = [&](int i) { return ((type + 1) >> i & 1) != 0 ? type_bits[i] : ~type_bits[i]; };
    return matching(0) & matching(1) & matching(2);
  }
  PieceType type_on(Square square) const {  // The square must be occupied.
    return static_cast<PieceType>(int{has(type_bits[0], square)} + 2 * int{has(type_bits[1], square)} +
                                  4 * int{has(type_bits[2], square)} - 1);
  }
  Color color_on(Square square) const { return static_cast<Color>(has(black, square)); }
  Square king(Color color) const { return first_square(pieces(King) & pieces(color)); }

  // Sets the board, the rights, the counters and the side to move, and leaves the rest.
  void set_position(const Position& position);
  Position position() const;  // Throws Error if it is impossible.

  // Whether the accessors above are safe to use. A quick check that knows nothing of attacks.
  bool is_well_formed() const;

  bool operator==(const TensorRecord&) const = default;
};

static_assert(sizeof(TensorRecord) == 64);

// The fields that all of a game's records share.
TensorRecord game_record(const Game& game);

}  // namespace plypipe
