#include "search/score.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "chess/attacks.hpp"
#include "chess/exchange.hpp"

namespace plypipe::search {
namespace {

constexpr MoverValue kMostNetworkValue = 4000;
constexpr MoverValue kSureWin = kMostNetworkValue;

int piece_material(const Position& position, Color color) {
  int sum = 0;
  for (const PieceType type : {Knight, Bishop, Rook, Queen})
    sum += kPieceValues[type] * std::popcount(position.pieces(color, type));
  return sum;
}

bool is_bare_king(const Position& position, Color color) { return !several(position.pieces(color)); }

bool forces_mate(const Position& position, Color color) {
  const Bitboard bishops = position.pieces(color, Bishop), knights = position.pieces(color, Knight);
  return (position.pieces(color, Queen) | position.pieces(color, Rook)) != 0 ||
         (bishops != 0 && knights != 0) || ((bishops & kDarkSquares) != 0 && (bishops & ~kDarkSquares) != 0);
}

int steps_between(Square a, Square b) {
  return std::abs(file_of(a) - file_of(b)) + std::abs(rank_of(a) - rank_of(b));
}

// From 0 in the middle to 7 in the corners where the mate can be given.
int cornering(const Position& position, Square king) {
  const Bitboard bishops = position.pieces(Bishop);
  if ((position.pieces(Queen) | position.pieces(Rook)) != 0 || several(bishops))
    return (std::abs(2 * file_of(king) - 7) + std::abs(2 * rank_of(king) - 7)) / 2;
  const Square seen = (bishops & kDarkSquares) != 0 ? king : flip_file(king);
  return std::abs(7 - file_of(seen) - rank_of(seen));
}

MoverValue against_bare_king(const Position& position, Color strong) {
  const Square hunted = position.king(~strong);
  MoverValue score = kSureWin + piece_material(position, strong) + 40 * cornering(position, hunted) -
                     10 * steps_between(position.king(strong), hunted);
  for (const Square pawn : Squares(position.pieces(Pawn)))
    score += kPieceValues[Pawn] + 20 * std::abs(rank_of(pawn) - back_rank(strong));
  return std::min(score, kMostEval);
}

// Without pawns, a lead of one minor piece seldom wins, and neither do two knights.
bool lead_is_too_small(const Position& position, Color leader) {
  if (position.pieces(leader, Pawn) != 0) return false;
  const int own = piece_material(position, leader);
  if (is_bare_king(position, ~leader)) return own <= 2 * kPieceValues[Knight];
  return own <= kPieceValues[Queen] && own - piece_material(position, ~leader) <= kPieceValues[Bishop];
}

bool has_only(const Position& position, Color color, PieceType type) {
  return position.pieces(color) == (position.pieces(color, King) | position.pieces(color, type)) &&
         std::has_single_bit(position.pieces(color, type));
}

// It stays below kSureWin, so that taking the rook is progress.
MoverValue queen_against_rook(const Position& position, Color strong) {
  const Square hunted = position.king(~strong);
  return kSureWin / 2 + 40 * cornering(position, hunted) - 20 * steps_between(position.king(strong), hunted);
}

bool king_holds_the_corner(const Position& position, Color leader) {
  const Bitboard pawns = position.pieces(leader, Pawn), bishops = position.pieces(leader, Bishop);
  if (pawns == 0 || position.pieces(leader) != (pawns | bishops | position.pieces(leader, King)))
    return false;
  for (const int file : {0, 7}) {
    if ((pawns & ~file_squares(file)) != 0) continue;
    const Square corner = square_at(file, back_rank(~leader));
    return (bishops & (has(kDarkSquares, corner) ? kDarkSquares : ~kDarkSquares)) == 0 &&
           has(king_attacks(corner) | bit(corner), position.king(~leader));
  }
  return false;
}

}  // namespace

MoverValue with_endgame_rules(const Position& position, MoverValue network_value) {
  const Color us = position.mover();
  if (is_bare_king(position, ~us) && forces_mate(position, us)) return against_bare_king(position, us);
  if (is_bare_king(position, us) && forces_mate(position, ~us)) return -against_bare_king(position, ~us);
  const MoverValue value = std::clamp(network_value, -kMostNetworkValue, kMostNetworkValue);
  return lead_is_too_small(position, value > 0 ? us : ~us) ? value / 8 : value;
}

MoverValue with_known_endings(const Position& position, MoverValue value) {
  const Color us = position.mover();
  if (std::popcount(position.occupied()) == 4)
    for (const Color strong : {us, ~us})
      if (has_only(position, strong, Queen) && has_only(position, ~strong, Rook))
        return (strong == us ? 1 : -1) * queen_against_rook(position, strong);
  return king_holds_the_corner(position, value > 0 ? us : ~us) ? value / 32 : value;
}

}  // namespace plypipe::search
