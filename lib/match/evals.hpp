#pragma once

#include "games/game.hpp"
#include "uci/search_report.hpp"

namespace plypipe {

// The eval of the position that was searched.
inline Eval eval_of(MoverScore score, Color mover) {
  return {score.is_mate ? Eval::Unit::MovesToMate : Eval::Unit::Centipawns,
          mover == White ? score.value : -score.value};
}

// The eval of the position after the move that was scored. That move is the first of a mate in N.
inline Eval eval_after_move(MoverScore score, Color mover) {
  if (score.is_mate && score.value > 0) --score.value;
  return eval_of(score, mover);
}

inline constexpr Eval kMated{Eval::Unit::MovesToMate, 0};

}  // namespace plypipe
