#include "stats/sprt.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace plypipe {
namespace {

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

}  // namespace plypipe
