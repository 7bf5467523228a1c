#include "chess/phase.hpp"

#include <algorithm>
#include <cstdlib>

namespace plypipe::inline chess {
namespace {

// For a block of four squares, seen by the side that has more men in it. `rank` is its nearer one, from 1.
int mixedness_of_block(int own, int other, int rank) {
  if (other == 0) {
    if (own == 1) return 9 - rank;
    if (own == 2) return rank > 2 ? rank : 0;
    return own > 2 && rank > 1 ? rank + 2 : 0;
  }
  if (other == 2) return 7;
  return own == 1 ? 5 + std::abs(4 - rank) : rank + own + 1;
}

// How far the two armies have advanced and met.
int mixedness(const Position& position) {
  int sum = 0;
  for (int rank = 0; rank < 7; ++rank)
    for (int file = 0; file < 7; ++file) {
      const Bitboard block = Bitboard{0x0303} << square_at(file, rank);
      const int white = std::popcount(position.pieces(White) & block);
      const int black = std::popcount(position.pieces(Black) & block);
      sum += black > white ? mixedness_of_block(black, white, 7 - rank)
                           : mixedness_of_block(white, black, rank + 1);
    }
  return sum;
}

}  // namespace

Phase phase_at(const Position& position, Phase so_far) {
  const int pieces = std::popcount(position.occupied() ^ position.pieces(Pawn) ^ position.pieces(King));
  if (pieces <= 6) return Phase::Endgame;
  if (so_far != Phase::Opening) return so_far;
  const auto at_home = [&](Color side) {
    return std::popcount(position.pieces(side) & rank_squares(back_rank(side)));
  };
  const bool developed =
      pieces <= 10 || std::min(at_home(White), at_home(Black)) < 4 || mixedness(position) > 150;
  return developed ? Phase::Middlegame : Phase::Opening;
}

}  // namespace plypipe::inline chess
