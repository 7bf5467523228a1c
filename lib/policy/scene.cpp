#include "policy/scene.hpp"

#include <algorithm>

namespace plypipe::policy {

const Glimpse* Turn::find(Move move) const {
  for (const Glimpse& glimpse : moves)
    if (glimpse.move == move) return &glimpse;
  return nullptr;
}

Scene::Scene(const Position& start)
    : position_(start),
      from_start_(start.same_placement_and_rights(Position())),
      keys_{position_key(start)} {}

void Scene::look(Glancer& glancer) {
  Turn& now = turns_.front();
  if (!now.moves.empty()) return;
  now.overview = glancer.look(position_, now.moves);
  now.best = -search::kInfinite;
  for (const Glimpse& glimpse : now.moves) now.best = std::max(now.best, glimpse.settled);
}

void Scene::play(Move move) {
  const bool castles = move.kind() == Move::Castling;
  std::shift_right(past_.begin(), past_.end(), 1);
  past_.front() = {move, position_.type_on(move.from()), castles ? NoPiece : position_.type_on(move.to())};
  std::rotate(turns_.begin(), turns_.end() - 1, turns_.end());
  turns_.front().moves.clear();

  ++plies_;
  arrivals_[castles ? castled_king(move) : move.to()] = plies_;
  if (castles) arrivals_[castled_rook(move)] = plies_;

  const Position next = after(position_, move);
  const PositionKey key = updated_key(keys_.back(), position_, next);
  if (next.halfmove_clock() == 0) keys_.clear();
  keys_.push_back(key);
  position_ = next;
}

std::optional<int> Scene::plies_from_start() const {
  return from_start_ ? std::optional(plies_) : std::nullopt;
}

std::optional<int> Scene::plies_since_arrival(Square square) const {
  return arrivals_[square] > 0 ? std::optional(plies_ - arrivals_[square]) : std::nullopt;
}

int Scene::times_seen(const Position& next) const {
  if (keys_.size() < 4 || next.halfmove_clock() == 0) return 0;
  return times_seen(updated_key(keys_.back(), position_, next));
}

int Scene::times_seen(PositionKey key) const {
  return static_cast<int>(std::count(keys_.begin(), keys_.end(), key));
}

}  // namespace plypipe::policy
