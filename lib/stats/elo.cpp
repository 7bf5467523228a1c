#include "stats/elo.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <vector>

#include "stats/intervals.hpp"

namespace plypipe::inline stats {
namespace {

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

using Vector = std::vector<double>;

// A result that has not come up must stay possible, or some hypotheses could not be fitted at all.
constexpr double kUnseenCount = 1e-3;

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// The distribution under which `seen` is likeliest, among those that give `value` a mean of 0. It is
// seen[i] / (1 + x * value[i]) for the one Lagrange multiplier x that keeps all of these positive.
Vector likeliest_with_zero_mean(const Vector& seen, const Vector& value) {
  const auto [least, most] = std::minmax_element(value.begin(), value.end());
  double low = -1 / *most, high = -1 / *least;
  Vector fitted(seen.size());
  for (int step = 0; step < 64; ++step) {
    const double x = (low + high) / 2;
    for (std::size_t i = 0; i < seen.size(); ++i) fitted[i] = seen[i] / (1 + x * value[i]);
    (dot(fitted, value) > 0 ? low : high) = x;
  }
  return fitted;
}

Vector likeliest_with_mean(const Vector& seen, Vector scores, double mean) {
  for (double& score : scores) score -= mean;
  return likeliest_with_zero_mean(seen, scores);
}

// The lead is (mean - 1/2) / deviation. That is not linear in the distribution, so it is linearised
// about the last fit until the fit settles.
Vector likeliest_with_lead(const Vector& seen, const Vector& scores, double lead) {
  Vector fitted(seen.size(), 1.0 / seen.size()), squares(seen.size()), value(seen.size());
  for (int round = 0; round < 20; ++round) {
    const double mean = dot(fitted, scores);
    for (std::size_t i = 0; i < seen.size(); ++i) squares[i] = std::pow(scores[i] - mean, 2);
    const double deviation = std::sqrt(dot(fitted, squares));
    for (std::size_t i = 0; i < seen.size(); ++i)
      value[i] = scores[i] - 0.5 - lead * (deviation + squares[i] / deviation) / 2;
    const auto [least, most] = std::minmax_element(value.begin(), value.end());
    if (*least >= 0 || *most <= 0) break;
    fitted = likeliest_with_zero_mean(seen, value);
  }
  return fitted;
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
  // A share of other results this large goes unseen one time in 40, and they could all be losses, or all
  // wins. So the interval has this width at least, however alike the results are.
  const double unseen = 1 - std::pow(0.025, 1 / count);
  const double low = mean * (1 - unseen), high = mean + (1 - mean) * unseen;
  const double by_luck = std::pow(0.5 / std::max(mean, 1 - mean), count) / 2;
  if (variance == 0)
    return {elo_of_score(mean), elo_of_score(low), elo_of_score(high), mean > 0.5 ? 1 - by_luck : by_luck,
            std::nullopt};

  // Few results tell their own spread only roughly.
  const bool few = count < 100;
  const double error = std::sqrt(variance / (few ? count - 1 : count)), lead = (mean - 0.5) / error;
  const double margin = (few ? student_quantile(count - 1) : kZ95) * error;
  const double superiority =
      few ? student_share_below(lead, count - 1) : std::erfc(-lead / std::numbers::sqrt2) / 2;
  return {elo_of_score(mean), elo_of_score(std::min(low, mean - margin)),
          elo_of_score(std::max(high, mean + margin)), std::clamp(superiority, by_luck, 1 - by_luck),
          (mean - 0.5) / std::sqrt(variance) * normalized_elo_unit(counts)};
}

double EloEstimate::gain_without_luck() const {
  if (!shows_gain()) return 0;
  if (std::isinf(elo)) return low;
  const double threshold = elo - low, scale = threshold / kZ95 * std::numbers::sqrt2;
  double least = 0, most = elo;
  for (int step = 0; step < 50; ++step) {
    const double gain = (least + most) / 2;
    const double beyond_result = std::erfc((elo - gain) / scale) / std::erfc((threshold - gain) / scale);
    (beyond_result < 0.5 ? least : most) = gain;
  }
  return least;
}

double Sprt::log_likelihood_ratio(ScoreCounts counts) const {
  if (std::all_of(counts.begin(), counts.end(), [](auto count) { return count == 0; })) return 0;
  Vector seen, scores;
  for (const std::uint64_t count : counts) {
    scores.push_back(static_cast<double>(seen.size()) / (counts.size() - 1));
    seen.push_back(std::max(static_cast<double>(count), kUnseenCount));
  }
  const double total = std::accumulate(seen.begin(), seen.end(), 0.0);
  for (double& share : seen) share /= total;

  const auto fit = [&](double elo) {
    return scale == Scale::Logistic ? likeliest_with_mean(seen, scores, score_of_elo(elo))
                                    : likeliest_with_lead(seen, scores, elo / normalized_elo_unit(counts));
  };
  Vector log_ratio = fit(elo1);
  const Vector under_null = fit(elo0);
  for (std::size_t i = 0; i < seen.size(); ++i) log_ratio[i] = std::log(log_ratio[i] / under_null[i]);
  return total * dot(seen, log_ratio);
}

double Sprt::lower_bound() const { return std::log(beta / (1 - alpha)); }
double Sprt::upper_bound() const { return std::log((1 - beta) / alpha); }

Sprt::Decision Sprt::decide(ScoreCounts counts) const {
  const double ratio = log_likelihood_ratio(counts);
  if (ratio >= upper_bound()) return Decision::Accepted;
  return ratio <= lower_bound() ? Decision::Rejected : Decision::Undecided;
}

}  // namespace plypipe::inline stats
