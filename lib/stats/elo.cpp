#include "stats/elo.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace plypipe {
namespace {

constexpr double kZ95 = 1.959963984540054;

struct Moments {
  double count = 0, mean = 0, variance = 0;
};

Moments moments_of(ScoreCounts counts) {
  const auto score = [&](std::size_t i) { return static_cast<double>(i) / (counts.size() - 1); };
  Moments m;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    m.count += counts[i];
    m.mean += counts[i] * score(i);
  }
  m.mean /= m.count;
  for (std::size_t i = 0; i < counts.size(); ++i) m.variance += counts[i] * std::pow(score(i) - m.mean, 2);
  m.variance /= m.count;
  return m;
}

}  // namespace

double elo_of_score(double score) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (score <= 0 || score >= 1) return score <= 0 ? -kInfinity : kInfinity;
  return 400 * std::log10(score / (1 - score));
}

double score_of_elo(double elo) { return 1 / (1 + std::pow(10, -elo / 400)); }

double normalized_elo_unit(ScoreCounts counts) {
  const double games_each = static_cast<double>(counts.size() - 1) / 2;
  return 800 / std::numbers::ln10 / std::sqrt(games_each);
}

EloEstimate estimate_elo(ScoreCounts counts) {
  const auto [count, mean, variance] = moments_of(counts);
  if (variance > 0) {
    const double error = std::sqrt(variance / count);
    return {elo_of_score(mean), elo_of_score(mean - kZ95 * error), elo_of_score(mean + kZ95 * error),
            std::erfc((0.5 - mean) / error / std::numbers::sqrt2) / 2,
            (mean - 0.5) / std::sqrt(variance) * normalized_elo_unit(counts)};
  }
  // Results that are all alike would give an interval of no width. Yet a share of other results this
  // large goes unseen one time in 40, and they could all be losses, or all wins.
  const double unseen = 1 - std::pow(0.025, 1 / count);
  const double by_luck = std::pow(0.5 / std::max(mean, 1 - mean), count) / 2;
  return {elo_of_score(mean), elo_of_score(mean * (1 - unseen)), elo_of_score(mean + (1 - mean) * unseen),
          mean > 0.5 ? 1 - by_luck : by_luck, std::nullopt};
}

}  // namespace plypipe
