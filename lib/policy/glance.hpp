#pragma once

#include <array>
#include <vector>

#include "value/integer_network.hpp"
#include "value/score.hpp"

namespace plypipe::policy {

using search::Score;

// What a glance shows of one legal move. The scores are for the side that makes it.
struct Glimpse {
  Move move;
  Move reply;     // The capture or answer to check that decides `settled`, if one does.
  Score plain;    // The value network's view of the position after the move.
  Score settled;  // The same once the captures are played out; or a mate.
};

// Looks at moves as a player does before calculating: the value network, and captures only. It keeps nothing
// from one position to the next, and works in integers, so its answers are the same everywhere.
class Glancer {
 public:
  explicit Glancer(const IntegerNetwork& network) : network_(network, kDeepest + 1) {}

  struct Overview {
    Score plain = 0;   // Of the position itself, for the mover.
    Score threat = 0;  // What the opponent's captures would win if the mover passed.
  };

  // Replaces `moves` with a glimpse of each legal move, in the order of legal_moves.
  Overview look(const Position& position, std::vector<Glimpse>& moves);

 private:
  static constexpr int kDeepest = 6;

  Glimpse glimpse(Move move);
  void play(int ply, Move move);  // No move passes.
  Score evaluate(int ply);
  Score settle(int ply, Score alpha, Score beta, Score standing, Move& best_move);
  Score answer_check(int ply, Score alpha, Score beta, Move& best_move);
  Score reply_score(int ply, Move move, Score alpha, Score beta);

  IncrementalNetwork network_;
  std::array<Position, kDeepest + 1> line_;
};

// The mover's expected score, from 0 to 1.
float expected_score(Score score);

}  // namespace plypipe::policy
