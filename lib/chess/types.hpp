#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace plypipe::inline chess {

// These enums index arrays, so they are unscoped.
enum Color : std::uint8_t { White, Black };
enum PieceType : std::uint8_t { Pawn, Knight, Bishop, Rook, Queen, King, NoPiece };
// a1 is 0, b1 is 1 and h8 is 63.
enum Square : std::uint8_t { NoSquare = 64 };

enum class Wing : std::uint8_t { Kingside, Queenside };

// Indexed by 6 * colour + type.
inline constexpr std::string_view kPieceLetters = "PNBRQKpnbrqk";

inline constexpr std::string_view kColorNames[] = {"white", "black"};

constexpr Color operator~(Color color) { return static_cast<Color>(color ^ 1); }

// Files and ranks count from 0.
constexpr Square square_at(int file, int rank) { return static_cast<Square>(rank * 8 + file); }
constexpr int file_of(Square square) { return square & 7; }
constexpr int rank_of(Square square) { return square >> 3; }
constexpr int back_rank(Color color) { return color == White ? 0 : 7; }
constexpr Square flip_rank(Square square) { return static_cast<Square>(square ^ 56); }
constexpr Square flip_file(Square square) { return static_cast<Square>(square ^ 7); }

// A move in 16 bits. Castling is stored as the king taking its own rook, which also suits Chess960.
class Move {
 public:
  enum Kind : std::uint8_t { Normal, EnPassant, Castling, Promotion };

  Move() = default;  // Uninitialised, so that move lists cost nothing to make; `Move{}` is no move.
  constexpr Move(Square from, Square to, Kind kind = Normal)
      : bits_(static_cast<std::uint16_t>(from | to << 6 | kind << 14)) {}
  constexpr Move(Square from, Square to, PieceType promoted)
      : bits_(static_cast<std::uint16_t>(from | to << 6 | (promoted - Knight) << 12 | Promotion << 14)) {}

  static constexpr Move from_bits(std::uint16_t bits) {
    Move move{};
    move.bits_ = bits;
    return move;
  }

  constexpr Square from() const { return static_cast<Square>(bits_ & 63); }
  constexpr Square to() const { return static_cast<Square>(bits_ >> 6 & 63); }
  constexpr Kind kind() const { return static_cast<Kind>(bits_ >> 14); }
  constexpr PieceType promotion() const {
    return kind() == Promotion ? static_cast<PieceType>(Knight + (bits_ >> 12 & 3)) : NoPiece;
  }
  constexpr std::uint16_t bits() const { return bits_; }

  constexpr explicit operator bool() const { return bits_ != 0; }
  constexpr bool operator==(const Move&) const = default;

 private:
  std::uint16_t bits_;
};

// Where the king and the rook stand after a castling move.
constexpr Square castled_king(Move move) {
  return square_at(move.to() > move.from() ? 6 : 2, rank_of(move.from()));
}
constexpr Square castled_rook(Move move) {
  return square_at(move.to() > move.from() ? 5 : 3, rank_of(move.from()));
}

// The square of the pawn that an en passant move takes.
constexpr Square en_passant_victim(Move move) { return square_at(file_of(move.to()), rank_of(move.from())); }

// A set of squares, one bit each.
using Bitboard = std::uint64_t;

constexpr Bitboard bit(Square square) { return Bitboard{1} << square; }
constexpr Bitboard file_squares(int file) { return Bitboard{0x0101010101010101} << file; }
constexpr Bitboard rank_squares(int rank) { return Bitboard{0xFF} << (8 * rank); }

inline constexpr Bitboard kBackRanks = rank_squares(0) | rank_squares(7);
inline constexpr Bitboard kDarkSquares = 0xAA55AA55AA55AA55;

constexpr bool has(Bitboard set, Square square) { return (set >> square & 1) != 0; }
constexpr bool several(Bitboard set) { return (set & (set - 1)) != 0; }

// Both need a set that is not empty.
constexpr Square first_square(Bitboard set) { return static_cast<Square>(__builtin_ctzll(set)); }
constexpr Square last_square(Bitboard set) { return static_cast<Square>(63 ^ __builtin_clzll(set)); }

// Lets a range-for visit a set's squares, from a1 up.
class Squares {
 public:
  constexpr explicit Squares(Bitboard set) : left_(set) {}

  constexpr Squares begin() const { return *this; }
  static constexpr Squares end() { return Squares(0); }
  constexpr Square operator*() const { return first_square(left_); }
  constexpr void operator++() { left_ &= left_ - 1; }
  constexpr bool operator==(const Squares&) const = default;

 private:
  Bitboard left_;
};

}  // namespace plypipe::inline chess
