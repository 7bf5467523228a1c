#pragma once

#include <array>
#include <cstddef>

#include "chess/position.hpp"

namespace plypipe::inline chess {

class MoveList {
 public:
  // Games reach 218 moves at most; set-up positions full of queens reach nearly 300.
  static constexpr std::size_t kCapacity = 384;

  void push_back(Move move) { moves_[size_++] = move; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Move& operator[](std::size_t i) { return moves_[i]; }
  Move operator[](std::size_t i) const { return moves_[i]; }
  const Move* begin() const { return moves_.data(); }
  const Move* end() const { return moves_.data() + size_; }

 private:
  std::array<Move, kCapacity> moves_;
  std::size_t size_ = 0;
};

// Between them these add every move that needs only Position::keeps_king_safe to be legal.
void add_noisy_moves(const Position& position, MoveList& moves);  // Captures and promotions.
void add_quiet_moves(const Position& position, MoveList& moves);

// Seeded openings pick by index from this list, so its order must not change.
MoveList legal_moves(const Position& position);

}  // namespace plypipe::inline chess
