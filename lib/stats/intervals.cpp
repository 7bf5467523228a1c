#include "stats/intervals.hpp"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace plypipe::inline stats {
namespace {

double student_quantile(double freedom) {
  return boost::math::quantile(boost::math::students_t(freedom), 0.975);
}

double quantile(const std::vector<double>& sorted, double share) {
  const double place = std::clamp(share, 0.0, 1.0) * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], place - std::floor(place));
}

}  // namespace

void ClusteredMean::Moments::add(double sum, double size) {
  if (size == 0) return;
  clusters += 1;
  s += sum;
  ss += sum * sum;
  sn += sum * size;
  nn += size * size;
}

void ClusteredMean::add(Cluster cluster, double value) {
  if (cluster != open_) {
    closed_ = moments();
    open_ = cluster;
    open_sum_ = open_size_ = 0;
  }
  open_sum_ += value;
  open_size_ += 1;
  ++count_;
}

ClusteredMean::Moments ClusteredMean::moments() const {
  Moments all = closed_;
  all.add(open_sum_, open_size_);
  return all;
}

// That of a ratio estimator: it comes from how far each cluster's sum is from the mean times its size.
double ClusteredMean::variance_of_mean() const {
  const Moments all = moments();
  const auto size = static_cast<double>(count_);
  const double mean = all.s / size;
  const double squares = std::max(0.0, all.ss - 2 * mean * all.sn + mean * mean * all.nn);
  return squares * all.clusters / (all.clusters - 1) / (size * size);
}

Estimate ClusteredMean::mean() const {
  if (count_ == 0) return {};
  const Moments all = moments();
  const double mean = all.s / static_cast<double>(count_);
  if (all.clusters < 2) return {mean};
  const double margin = student_quantile(all.clusters - 1) * std::sqrt(variance_of_mean());
  return {mean, mean - margin, mean + margin};
}

Estimate ClusteredMean::share() const {
  const Estimate plain = mean();
  if (std::isnan(plain.low)) return plain;
  // How many independent trials would vary as much. Where nothing varies, a cluster counts as one.
  const double p = plain.value, variance = variance_of_mean(), clusters = moments().clusters;
  const double trials = plain.high - plain.low > 1e-9 ? p * (1 - p) / variance : clusters;
  const double pull = kZ95 * kZ95 / trials;
  const double middle = (p + pull / 2) / (1 + pull);
  const double margin = std::sqrt(pull * p * (1 - p) + pull * pull / 4) / (1 + pull);
  return {p, middle - margin, middle + margin};
}

Estimate ClusteredMean::root_mean() const {
  const Estimate squares = mean();
  return {std::sqrt(squares.value), squares.low < 0 ? 0 : std::sqrt(squares.low), std::sqrt(squares.high)};
}

Estimate clustered_median(std::span<const Observation> observations) {
  if (observations.empty()) return {};
  std::vector<double> sorted;
  sorted.reserve(observations.size());
  for (const Observation& observation : observations) sorted.push_back(observation.value);
  std::sort(sorted.begin(), sorted.end());
  const double median = quantile(sorted, 0.5);

  ClusteredMean below;
  for (const auto& [cluster, value] : observations)
    below.add(cluster, value == median ? 0.5 : value < median);
  const Estimate share = below.mean();
  if (std::isnan(share.low)) return {median};
  const double margin = share.high - share.value;
  return {median, quantile(sorted, 0.5 - margin), quantile(sorted, 0.5 + margin)};
}

}  // namespace plypipe::inline stats
