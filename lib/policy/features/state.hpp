#pragma once

#include <array>
#include <optional>
#include <vector>

#include "chess/history.hpp"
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

// What trying every reply to a move shows, for the side that makes the move.
struct SecondLook {
  Move reply{};  // The best; no move if the game is over.
  MoverValue score = 0;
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
  SecondLook look_again(const Position& position, const MoveProbe& probed);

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

struct PastMove {
  Move move{};  // No move if it is not known.
  PieceType piece = NoPiece, victim = NoPiece;
};

// What one turn's probe showed.
struct PositionProbe {
  std::vector<MoveProbe> moves;  // Empty if nobody probed.
  QuiescenceProbe::Overview overview;
  MoverValue best = 0;  // The highest quiescent score.

  const MoveProbe* find(Move move) const;
};

// A position, and what the model remembers of the way to it. It holds nothing of what comes later.
class State {
 public:
  static constexpr int kPastMoves = 4;
  static constexpr int kPastTurns = 2;  // So many positions before one must be probed to describe it.

  explicit State(const Position& start);

  void probe(QuiescenceProbe& probe);                                // Does nothing the second time.
  void recall(const PositionProbe& turn) { turns_.front() = turn; }  // In place of probing again.
  void play(Move move);

  const Position& position() const { return position_; }
  // 0 is this turn, 1 the opponent's before it, and 2 the mover's last.
  const PositionProbe& turn(int plies_ago = 0) const { return turns_[plies_ago]; }
  const PastMove& past(int index) const { return past_[index]; }  // 0 is the opponent's last move.
  std::optional<int> plies_from_start() const;                    // Unknown after a set-up position.
  std::optional<int> plies_since_arrival(Square square) const;    // Unknown if no move to it was seen.
  int times_seen(const Position& next) const;                     // `next` is one move on.
  int times_seen() const { return repetitions_.times_seen(); }    // This position, before now.

 private:
  Position position_;
  bool from_start_;
  int plies_ = 0;
  std::array<PositionProbe, kPastTurns + 1> turns_;
  std::array<PastMove, kPastMoves> past_;
  std::array<int, 64> arrivals_{};  // The ply, from 1.
  Repetitions repetitions_;
};

}  // namespace plypipe::policy
