#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "chess/position.hpp"

namespace plypipe::inline chess {

// A hash of what makes positions the same under the repetition rule.
enum class PositionKey : std::uint64_t {};

PositionKey position_key(const Position& position);

// The key of `next`, which is `position` after one move or a pass, at a fraction of the cost.
PositionKey updated_key(PositionKey key, const Position& position, const Position& next);

// The positions of a game that can still come again: those since the last capture or pawn move.
class Repetitions {
 public:
  explicit Repetitions(const Position& start) : keys_{position_key(start)} {}

  void add(const Position& next);

  std::span<const PositionKey> keys() const { return keys_; }  // The last is that of the present position.
  int occurrences(PositionKey key) const;
  int times_seen() const { return occurrences(keys_.back()) - 1; }  // The present position, before now.

 private:
  std::vector<PositionKey> keys_;
};

// A position with the way to it.
struct History {
  Position start;
  std::vector<Move> moves;
  Position now = start;
  Repetitions repetitions{start};

  void play(Move move);
};

History replay(const Position& start, std::span<const Move> moves);

}  // namespace plypipe::inline chess
