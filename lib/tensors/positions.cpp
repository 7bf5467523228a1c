#include "tensors/positions.hpp"

#include <algorithm>

#include "chess/exchange.hpp"
#include "chess/movegen.hpp"

namespace plypipe::tensors {
namespace {

bool can_win_material(const Position& position) {
  MoveList moves;
  add_noisy_moves(position, moves);
  return std::any_of(moves.begin(), moves.end(), [&](Move move) {
    return exchange_reaches(position, move, 1) && position.keeps_king_safe(move);
  });
}

}  // namespace

bool GamePositions::advance() {
  if (played_ == game_.moves.size()) return false;
  const std::uint32_t ply = played_++;
  position_.play(game_.moves[ply]);
  record_.set_position(position_);
  record_.ply = ply;
  record_.next = played_ < game_.moves.size() ? game_.moves[played_] : Move{};
  const bool scored = !game_.evals.empty() && game_.evals[ply];
  record_.score = scored ? WhiteScore::of(*game_.evals[ply], position_.mover()) : WhiteScore{};
  return true;
}

bool PositionFilter::drops(const Position& position, const TensorRecord& record) {
  if (rules_.repeats) repetitions_.add(position);
  if (rules_.repeats && repetitions_.times_seen() > 0) return true;
  const Move next = record.next;
  return record.ply < rules_.early_plies ||
         (rules_.captures && next && (position.is_capture(next) || next.kind() == Move::Promotion)) ||
         (rules_.checks && position.in_check()) || (rules_.hanging && can_win_material(position));
}

}  // namespace plypipe::tensors
