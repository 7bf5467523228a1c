#include "policy/features/state.hpp"

#include <algorithm>

namespace plypipe::policy {

const MoveProbe* PositionProbe::find(Move move) const {
  for (const MoveProbe& probed : moves)
    if (probed.move == move) return &probed;
  return nullptr;
}

State::State(const Position& start)
    : position_(start), from_start_(start.same_placement_and_rights(Position())), repetitions_(start) {}

void State::probe(QuiescenceProbe& probe) {
  PositionProbe& now = turns_.front();
  if (!now.moves.empty()) return;
  now.overview = probe.probe(position_, now.moves);
  now.best = -search::kInfinite;
  for (const MoveProbe& probed : now.moves) now.best = std::max(now.best, probed.quiescent);
}

void State::play(Move move) {
  const bool castles = move.kind() == Move::Castling;
  std::shift_right(past_.begin(), past_.end(), 1);
  past_.front() = {move, position_.type_on(move.from()), castles ? NoPiece : position_.type_on(move.to())};
  std::rotate(turns_.begin(), turns_.end() - 1, turns_.end());
  turns_.front().moves.clear();

  ++plies_;
  arrivals_[castles ? castled_king(move) : move.to()] = plies_;
  if (castles) arrivals_[castled_rook(move)] = plies_;

  position_.play(move);
  repetitions_.add(position_);
}

std::optional<int> State::plies_from_start() const {
  return from_start_ ? std::optional(plies_) : std::nullopt;
}

std::optional<int> State::plies_since_arrival(Square square) const {
  return arrivals_[square] > 0 ? std::optional(plies_ - arrivals_[square]) : std::nullopt;
}

int State::times_seen(const Position& next) const {
  const auto keys = repetitions_.keys();
  if (keys.size() < 4 || next.halfmove_clock() == 0) return 0;
  return repetitions_.occurrences(updated_key(keys.back(), position_, next));
}

}  // namespace plypipe::policy
