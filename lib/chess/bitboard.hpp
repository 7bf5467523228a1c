#pragma once

#include <bit>
#include <cstdint>

#include "chess/types.hpp"

namespace plypipe {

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

}  // namespace plypipe
