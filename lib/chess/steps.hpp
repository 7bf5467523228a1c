#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "chess/move_text.hpp"
#include "chess/position.hpp"

namespace plypipe::inline chess {

// The inner loop of the readers, which spend most of their time here.

// What a written move says, in the form that is quickest to check.
struct Step {
  static constexpr std::uint8_t kNothing = 0, kAPiece = 1, kAnything = 2;

  Bitboard origins;  // From which its piece could reach the target on an empty board.
  Square to;
  PieceType piece;
  std::uint8_t may_take;  // What must stand on the target.

  static Step of(Color mover, PieceType piece, Bitboard origins, Square to) {
    const std::uint8_t for_pawn = (origins & file_squares(file_of(to))) != 0 ? kNothing : kAPiece;
    return {origins & kAttacks.origins[mover][piece][to], to, piece, piece == Pawn ? for_pawn : kAnything};
  }

  static Step between(const Position& position, Color mover, Square from, Square to) {
    const PieceType piece = position.type_on(from);
    return piece == NoPiece ? Step{} : of(mover, piece, bit(from), to);
  }
};

// The same as play_step and step_keeps_king_safe, but what changes at every move stays in registers, and what
// no everyday move looks at is brought up to date at the end.
template <class StepAt>
std::size_t Position::play_steps(std::size_t count, const StepAt& step_at, Move* played) {
  Bitboard own = by_color_[mover_], enemies = by_color_[~mover_], touched = 0;
  unsigned us = mover_;
  std::size_t done = 0, quiet_since = 0;
  for (; done < count; ++done, us ^= 1) {
    const Step step = step_at(done, static_cast<Color>(us));
    const auto& lines_to_target = kAttacks.between[step.to];
    Bitboard able = step.origins & own & by_type_[step.piece];
    if (several(able)) [[unlikely]] {
      for (const Square rival : Squares(able))
        able ^= Bitboard{(lines_to_target[rival] & (own | enemies)) != 0} << rival;
      if (several(able)) break;
    }
    if (able == 0) break;
    const std::size_t from = first_square(able), victim = types_[step.to];
    const Bitboard target = bit(step.to), ends = able | target, own_after = own ^ ends,
                   enemies_after = enemies & ~target;
    if ((lines_to_target[from] & (own | enemies)) != 0 || (own & target) != 0 ||
        step.may_take == unsigned{victim == NoPiece})
      break;

    const Bitboard king_before = by_type_[King] & own;
    const std::size_t king = first_square(king_before ^ (ends & -Bitboard{king_before == able}));
    const auto& reach = kAttacks.on_empty_board[White];
    const Bitboard leapers = (kAttacks.on_empty_board[us][Pawn][king] & by_type_[Pawn]) |
                             (reach[Knight][king] & by_type_[Knight]) | (reach[King][king] & by_type_[King]);
    Bitboard sliders = enemies_after & ((reach[Bishop][king] & (by_type_[Bishop] | by_type_[Queen])) |
                                        (reach[Rook][king] & (by_type_[Rook] | by_type_[Queen])));
    while (sliders != 0 && (kAttacks.between[king][first_square(sliders)] & (own_after | enemies_after)) != 0)
      sliders &= sliders - 1;
    if ((sliders | (leapers & enemies_after)) != 0) break;

    by_type_[victim] &= ~target;
    by_type_[step.piece] ^= ends;
    types_[from] = NoPiece;
    types_[step.to] = step.piece;
    touched |= ends;
    quiet_since = std::max(quiet_since,
                           (done + 1) & -(std::size_t{step.piece == Pawn} | std::size_t{victim != NoPiece}));
    played[done] = Move(static_cast<Square>(from), step.to);
    own = enemies_after;
    enemies = own_after;
  }
  if (done == 0) return 0;

  by_color_[us] = own;
  by_color_[us ^ 1] = enemies;
  for (const Color color : {White, Black})
    if ((touched & pieces(color, King)) != 0) castling_rooks_ &= ~rank_squares(back_rank(color));
  castling_rooks_ &= ~touched;
  const Bitboard last = bit(played[done - 1].from()) | bit(played[done - 1].to());
  passed_ = types_[played[done - 1].to()] == Pawn ? last << 8 & last >> 8 : 0;
  halfmove_clock_ = static_cast<std::uint16_t>(done - quiet_since + (quiet_since == 0 ? halfmove_clock_ : 0));
  move_number_ = static_cast<std::uint16_t>(move_number_ + (done + mover_) / 2);
  mover_ = static_cast<Color>(us);
  return done;
}

}  // namespace plypipe::inline chess
