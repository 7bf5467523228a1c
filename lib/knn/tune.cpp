#include "knn/tune.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.hpp"

namespace plypipe::knn {
namespace {

constexpr std::uint64_t kFolds = 5;
// All games are learned from, but scoring more than this changes no choice.
constexpr double kMostScored = 100'000;

struct Fold {
  Counts training;
  std::vector<Cell> scored;
};

// Every fold replays the same random numbers, so that each game is held out once. The games of a cell are
// held out together, or a copy of a game would predict it.
Fold make_fold(const Counts& counts, std::uint64_t number, Seed seed) {
  const double scored_share = kMostScored / static_cast<double>(total_games(counts));
  Random random(seed);
  Fold fold;
  for (const auto& [cell, games] : counts) {
    const bool held_out = random.below(kFolds) == number;
    if (!held_out) fold.training.push_back({cell, games});
    for (std::uint32_t game = 0; game < games; ++game)
      if (random.uniform() < scored_share && held_out) fold.scored.push_back(cell);
  }
  return fold;
}

// Trials with the same k stand together, and share one search.
std::vector<Trial> trials_of(const TuningPlan& plan) {
  std::vector<std::uint32_t> ladder = {1, 2, 5, 10, 20, 50, 100, 200, 500, 1000};
  if (plan.k) ladder = {*plan.k};
  std::vector<Trial> trials;
  for (const std::uint32_t k : ladder)
    for (const auto& [name, estimator] : kEstimators)
      if (estimator == plan.estimator.value_or(estimator)) trials.push_back({{k, estimator, plan.sides}});
  return trials;
}

// Adds to each trial the sum of its errors.
void add_errors(const Fold& fold, Color side, std::vector<Trial>& trials) {
  std::map<Query, std::vector<Rating>> answers;
  for (const Cell& cell : fold.scored)
    answers[{cell.first_move, cell.result, cell.rating(~side)}].push_back(cell.rating(side));

  const Index index(fold.training, side);
  for (const auto& [query, ratings] : answers) {
    std::uint32_t k = 0;
    std::vector<Neighbour> neighbours;
    for (Trial& trial : trials) {
      if (std::exchange(k, trial.settings.k) != trial.settings.k)
        neighbours = index.nearest(query, k).neighbours;
      const double predicted = estimate(trial.settings.estimator, neighbours, query.opponent);
      for (const Rating actual : ratings) trial.mean_error += std::abs(predicted - actual);
    }
  }
}

}  // namespace

std::vector<Trial> cross_validate(const Counts& counts, const TuningPlan& plan) {
  std::vector<Trial> trials = trials_of(plan);
  std::size_t scored = 0;
  for (std::uint64_t number = 0; number < kFolds; ++number) {
    const Fold fold = make_fold(counts, number, plan.seed);
    if (fold.training.empty()) throw Error("there are too few rated games to tune on");
    for (const Color side : colors_of(plan.sides)) {
      add_errors(fold, side, trials);
      scored += fold.scored.size();
    }
  }
  for (Trial& trial : trials) trial.mean_error /= static_cast<double>(scored);
  std::stable_sort(trials.begin(), trials.end(),
                   [](const Trial& a, const Trial& b) { return a.mean_error < b.mean_error; });
  return trials;
}

}  // namespace plypipe::knn
