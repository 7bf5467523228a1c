#include "engine/time_budget.hpp"

#include <algorithm>

namespace plypipe::engine {

TimeBudget time_budget(const Limits& limits) {
  constexpr int kMovesPlannedFor = 24;
  TimeBudget budget;
  if (limits.time_left) {
    const int moves = std::clamp(limits.moves_to_go.value_or(kMovesPlannedFor), 1, kMovesPlannedFor);
    const Duration at_hand = std::max<Duration>(*limits.time_left - limits.overhead, Duration::zero());
    const Duration to_come = (limits.increment - limits.overhead) * (moves - 1);
    const Duration share = std::max((at_hand + to_come) / moves, at_hand / 100);
    budget.most = std::min(4 * share, at_hand * (moves == 1 ? 0.8 : 0.5));
    budget.usual = std::min(0.7 * share, *budget.most);
  }
  if (limits.move_time)
    budget.most = std::min<Duration>(*limits.move_time, budget.most.value_or(Duration::max()));
  return budget;
}

double time_factor(const Difficulty& difficulty) {
  const double unsettled = 1.3 - 0.07 * std::min(difficulty.stable_iterations, 7);
  const double contested = 2.0 - 1.4 * difficulty.best_move_share;
  const double falling = std::clamp(1 + difficulty.score_drop / 100.0, 0.9, 1.4);
  return unsettled * contested * falling;
}

}  // namespace plypipe::engine
