#pragma once

#include <array>
#include <vector>

#include "search/score.hpp"
#include "value/quantised.hpp"

namespace plypipe::policy {

using search::MoverValue;

// What a probe shows of one legal move. The scores are for the side that makes it.
struct MoveProbe {
  Move move;
  Move reply;            // The capture or answer to check that decides `quiescent`, if one does.
  MoverValue plain;      // The value network's view of the position after the move.
  MoverValue quiescent;  // The same once the captures are played out; or a mate.
};

// Looks at moves as a player does before calculating: the value network, and captures only. It keeps nothing
// from one position to the next, and works in integers, so its answers are the same everywhere.
class QuiescenceProbe {
 public:
  explicit QuiescenceProbe(const value::QuantisedNetwork& network) : network_(network, kDeepest + 1) {}

  struct Overview {
    MoverValue plain = 0;   // Of the position itself, for the mover.
    MoverValue threat = 0;  // What the opponent's captures would win if the mover passed.
  };

  // Replaces `moves` with a probe of each legal move, in the order of legal_moves.
  Overview probe(const Position& position, std::vector<MoveProbe>& moves);

 private:
  static constexpr int kDeepest = 6;

  MoveProbe probed(Move move);
  void play(int ply, Move move);  // No move passes.
  MoverValue evaluate(int ply);
  MoverValue quiesce(int ply, MoverValue alpha, MoverValue beta, MoverValue standing, Move& best_move);
  MoverValue answer_check(int ply, MoverValue alpha, MoverValue beta, Move& best_move);
  MoverValue reply_score(int ply, Move move, MoverValue alpha, MoverValue beta);

  value::IncrementalNetwork network_;
  std::array<Position, kDeepest + 1> line_;
};

// The mover's expected score, from 0 to 1.
float expected_score(MoverValue score);

}  // namespace plypipe::policy
