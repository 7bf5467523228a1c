#pragma once

#include <array>

#include "chess/movegen.hpp"
#include "search/history.hpp"

namespace plypipe::search {

inline bool is_noisy(const Position& position, Move move) {
  return position.is_capture(move) || move.kind() == Move::Promotion;
}

// Whether add_noisy_moves or add_quiet_moves would give this move, which may be any 16 bits.
bool is_candidate(const Position& position, Move move);

// Whether the moved piece itself attacks the king afterwards. Discovered checks are not seen.
bool checks_directly(const Position& position, Move move);

Bitboard attacked_squares(const Position& position, Color attacker);

// Hands out a position's moves, the most promising first. Each stage is generated only when it is reached,
// since the first move often ends the node. The moves still have to pass keeps_king_safe.
class MovePicker {
 public:
  // The two hints may be impossible here.
  MovePicker(const Position& position, MoveHistory& history, const QuietContext& context, Move table_move,
             Move killer)
      : position_(position), history_(history), context_(context), table_move_(table_move), killer_(killer) {}

  Move next();  // No move at the end.
  void skip_quiet_moves() { skips_quiet_ = true; }
  bool reached_losing_captures() const { return stage_ == Stage::LosingNoisy; }

 private:
  enum class Stage { TableMove, ListNoisy, WinningNoisy, Killer, ListQuiet, Quiet, LosingNoisy };

  void list_noisy();
  void list_quiet();
  Move take_best();

  const Position& position_;
  MoveHistory& history_;
  const QuietContext& context_;
  Move table_move_, killer_;
  Stage stage_ = Stage::TableMove;
  bool skips_quiet_ = false;

  // Losing captures are set aside at the front of the list, in the room of the moves already taken.
  MoveList moves_;
  std::array<int, MoveList::kCapacity> merits_;
  std::size_t taken_ = 0, losing_ = 0, losing_taken_ = 0;
};

}  // namespace plypipe::search
