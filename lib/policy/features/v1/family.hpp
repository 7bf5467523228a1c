#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>

#include "chess/position.hpp"
#include "nn/bags.hpp"

// The means by which features are defined. Stored models depend on every feature's number and meaning.

namespace plypipe::policy::v1 {

// A feature for each combination of some small categories, numbered from `first`.
template <int... kSizes>
struct Family {
  int first;

  constexpr int end() const { return first + (kSizes * ...); }

  template <class... Values>
  constexpr nn::EmbeddingBags::Id operator()(Values... values) const {
    int index = 0;
    ((index = index * kSizes + static_cast<int>(values)), ...);
    return static_cast<nn::EmbeddingBags::Id>(first + index);
  }
};

// Turns a number into a category: how many of the edges it reaches.
template <int... kEdges>
struct Steps {
  static constexpr int kCount = sizeof...(kEdges) + 1;

  static constexpr int of(int value) { return (int{value >= kEdges} + ...); }
};

// The board as the mover sees it: from their side, with their king on the right half.
class View {
 public:
  explicit View(const Position& position)
      : us_(position.mover()), flip_((us_ == Black ? 56 : 0) | (file_of(position.king(us_)) < 4 ? 7 : 0)) {}

  Color us() const { return us_; }
  Color them() const { return ~us_; }
  bool mirrored() const { return (flip_ & 7) != 0; }
  Square operator()(Square square) const { return static_cast<Square>(square ^ flip_); }
  // 0 to 5 are the mover's pieces, and 6 to 11 the opponent's.
  int piece(const Position& position, Square square) const {
    return position.type_on(square) + (position.color_on(square) == us_ ? 0 : 6);
  }
  // Where `to` lies from `from`, as one of (2 * radius + 1)^2 cells; what is further counts as the rim.
  int offset(Square from, Square to, int radius) const {
    const Square a = (*this)(from), b = (*this)(to);
    const auto cell = [radius](int difference) { return std::clamp(difference, -radius, radius) + radius; };
    return cell(rank_of(b) - rank_of(a)) * (2 * radius + 1) + cell(file_of(b) - file_of(a));
  }

 private:
  Color us_;
  int flip_;
};

inline int king_steps(Square a, Square b) {
  return std::max(std::abs(file_of(a) - file_of(b)), std::abs(rank_of(a) - rank_of(b)));
}

// From 0 with no pieces but kings and pawns, to 3 with nearly all.
inline int phase_of(const Position& position) {
  return Steps<3, 7, 11>::of(
      std::popcount(position.occupied() & ~position.pieces(Pawn) & ~position.pieces(King)));
}

}  // namespace plypipe::policy::v1
