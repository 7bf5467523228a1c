#pragma once

#include <array>
#include <optional>
#include <vector>

#include "chess/history.hpp"
#include "policy/features/probe.hpp"

namespace plypipe::policy {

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
