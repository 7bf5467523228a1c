#pragma once

#include <array>
#include <optional>
#include <vector>

#include "chess/zobrist.hpp"
#include "policy/glance.hpp"

namespace plypipe::policy {

struct PastMove {
  Move move{};  // No move if it is not known.
  PieceType piece = NoPiece, victim = NoPiece;
};

// What one turn's glance showed.
struct Turn {
  std::vector<Glimpse> moves;  // Empty if nobody looked.
  Glancer::Overview overview;
  Score best = 0;  // The highest settled score.

  const Glimpse* find(Move move) const;
};

// A position, and what the model remembers of the way to it. It holds nothing of what comes later.
class Scene {
 public:
  static constexpr int kPastMoves = 4;
  static constexpr int kPastTurns = 2;  // So many positions before one must be looked at to describe it.

  explicit Scene(const Position& start);

  void look(Glancer& glancer);                              // Does nothing the second time.
  void recall(const Turn& turn) { turns_.front() = turn; }  // In place of looking again.
  void play(Move move);

  const Position& position() const { return position_; }
  // 0 is this turn, 1 the opponent's before it, and 2 the mover's last.
  const Turn& turn(int plies_ago = 0) const { return turns_[plies_ago]; }
  const PastMove& past(int index) const { return past_[index]; }   // 0 is the opponent's last move.
  std::optional<int> plies_from_start() const;                     // Unknown after a set-up position.
  std::optional<int> plies_since_arrival(Square square) const;     // Unknown if no move to it was seen.
  int times_seen(const Position& next) const;                      // `next` is one move on.
  int times_seen() const { return times_seen(keys_.back()) - 1; }  // This position, before now.

 private:
  int times_seen(PositionKey key) const;

  Position position_;
  bool from_start_;
  int plies_ = 0;
  std::array<Turn, kPastTurns + 1> turns_;
  std::array<PastMove, kPastMoves> past_;
  std::array<int, 64> arrivals_{};  // The ply, from 1.
  std::vector<PositionKey> keys_;   // Since the last capture or pawn move.
};

}  // namespace plypipe::policy
