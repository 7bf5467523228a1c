#include "players/finishing.hpp"

#include <algorithm>
#include <cmath>

namespace plypipe::players {
namespace {

constexpr int kIdlePlies = 12;

std::uint64_t finishing_nodes(const Position& position, int rating) {
  const auto nodes = static_cast<std::uint64_t>(30'000 * std::exp2((std::min(rating, 2400) - 2000) / 220.0));
  // Few people can mate with only bishops and knights.
  const bool minors_only = (position.pieces(Pawn) | position.pieces(Rook) | position.pieces(Queen)) == 0;
  return minors_only ? nodes / 12 : std::min<std::uint64_t>(nodes, 60'000);
}

// The draw is by the position, so asking twice gives the same.
bool calculates_pawn_ending(const Position& position, int rating) {
  const std::uint64_t bits =
      scramble(static_cast<std::uint64_t>(position_key(position)) + position.move_number());
  return unit_interval(bits) < (rating - 800) / 1200.0;
}

}  // namespace

bool Finishing::takes_over(const engine::Request& request) const {
  if (sampler_->only_asks(request)) return false;
  const Position& now = request.game.now;
  if (now.occupied() == (now.pieces(King) | now.pieces(Pawn)) &&
      calculates_pawn_ending(now, rating_(request)))
    return true;
  const bool stalls = now.halfmove_clock() >= kIdlePlies || request.game.repetitions.times_seen() > 0;
  return stalls && calculator_->is_won(now);
}

bool Finishing::prepare(const engine::Request& request, engine::Batch& batch) {
  if (!is_preparing_ && takes_over(request)) return false;
  return is_preparing_ = Wrapper::prepare(request, batch);
}

engine::Answer Finishing::think(const engine::Request& request, engine::SearchControl& control) {
  if (takes_over(request)) {
    engine::Request glance = request;
    glance.limits.nodes = 1;
    engine::SearchControl unheard;
    return calculate(request, Wrapper::think(glance, unheard), control);
  }
  engine::Answer answer = Wrapper::think(request, control);
  if (sampler_->only_asks(request) || !calculator_->throws_win_away(request.game, answer.move)) return answer;
  return calculate(request, std::move(answer), control);
}

engine::Answer Finishing::calculate(const engine::Request& request, engine::Answer intuition,
                                    engine::SearchControl& control) const {
  engine::Answer answer =
      calculator_->search(request, finishing_nodes(request.game.now, rating_(request)), control);
  answer.evaluation = std::move(intuition.evaluation);
  return answer;
}

}  // namespace plypipe::players
