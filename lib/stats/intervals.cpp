#include "stats/intervals.hpp"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <vector>

namespace plypipe::inline stats {
namespace {

// So few may all agree by chance, which then says nothing of their spread.
constexpr double kFewClusters = 30;

// A number in the order of the values.
std::uint64_t order_key(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  return std::signbit(value) ? ~bits : bits | std::uint64_t{1} << 63;
}

// Each pass settles 16 more bits of the value that has `rank` others below it.
double nth_smallest(const ObservationPass& pass, std::uint64_t rank) {
  std::uint64_t known = 0;
  std::vector<std::uint64_t> counts;
  for (int shift = 48; shift >= 0; shift -= 16) {
    counts.assign(1 << 16, 0);
    pass([&](Observation observation) {
      if (const std::uint64_t top = order_key(observation.value) >> shift; top >> 16 == known)
        ++counts[top & 0xFFFF];
    });
    std::size_t digit = 0;
    while (rank >= counts[digit]) rank -= counts[digit++];
    known = known << 16 | digit;
  }
  return std::bit_cast<double>(known >> 63 != 0 ? known ^ std::uint64_t{1} << 63 : ~known);
}

double quantile(const ObservationPass& pass, std::uint64_t count, double share) {
  const double place = std::clamp(share, 0.0, 1.0) * static_cast<double>(count - 1);
  const auto below = static_cast<std::uint64_t>(place);
  return std::lerp(nth_smallest(pass, below), nth_smallest(pass, std::min(below + 1, count - 1)),
                   place - std::floor(place));
}

}  // namespace

double student_quantile(double freedom) {
  return boost::math::quantile(boost::math::students_t(freedom), 0.975);
}

double student_share_below(double t, double freedom) {
  return boost::math::cdf(boost::math::students_t(freedom), t);
}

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
  all_trials_ &= value == 0 || value == 1;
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
  if (all.clusters < kFewClusters && margin <= 1e-6 * std::abs(mean)) return {mean};
  return {mean, mean - margin, mean + margin};
}

Estimate ClusteredMean::share() const {
  const double p = mean().value, clusters = moments().clusters;
  if (clusters < 2) return {p};
  // How many independent trials would vary as much. Where nothing varies, a cluster counts as one.
  const double variance = variance_of_mean(), t = student_quantile(clusters - 1);
  double trials = variance > 1e-15 ? p * (1 - p) / variance : clusters;
  // Korn and Graubard: clusters that happen to agree do not make more trials than there are.
  if (all_trials_) trials = std::min(trials, static_cast<double>(count_));
  const double pull = t * t / trials;
  const double middle = (p + pull / 2) / (1 + pull);
  const double margin = std::sqrt(pull * p * (1 - p) + pull * pull / 4) / (1 + pull);
  return {p, middle - margin, middle + margin};
}

Estimate ClusteredMean::root_mean() const {
  const Estimate squares = mean();
  return {std::sqrt(squares.value), squares.low < 0 ? 0 : std::sqrt(squares.low), std::sqrt(squares.high)};
}

void ClusteredCorrelation::add(Cluster cluster, double x, double y) {
  if (count_++ == 0 || cluster != open_) {
    for (std::size_t i = 0; i < kSums; ++i)
      for (std::size_t j = 0; j < kSums; ++j) closed_products_[i][j] += open_sums_[i] * open_sums_[j];
    open_sums_ = {};
    open_ = cluster;
    ++clusters_;
  }
  const Sums terms{1, x, y, x * x, y * y, x * y};
  for (std::size_t i = 0; i < kSums; ++i) {
    all_[i] += terms[i];
    open_sums_[i] += terms[i];
  }
}

Estimate ClusteredCorrelation::correlation() const {
  constexpr double kRoundingNoise = 1e-12;
  const auto [n, x, y, xx, yy, xy] = all_;
  const double x_spread = n * xx - x * x, y_spread = n * yy - y * y;
  if (x_spread <= kRoundingNoise * n * xx || y_spread <= kRoundingNoise * n * yy) return {};
  const double scale = std::sqrt(x_spread * y_spread), r = (n * xy - x * y) / scale;
  if (clusters_ < 2 || std::abs(r) > 1 - kRoundingNoise) return {r};

  const double by_x = r / 2 / x_spread, by_y = r / 2 / y_spread;
  const Sums slope{xy / scale - by_x * xx - by_y * yy,
                   2 * by_x * x - y / scale,
                   2 * by_y * y - x / scale,
                   -by_x * n,
                   -by_y * n,
                   n / scale};
  double squares = 0;
  for (std::size_t i = 0; i < kSums; ++i)
    for (std::size_t j = 0; j < kSums; ++j)
      squares += slope[i] * slope[j] * (closed_products_[i][j] + open_sums_[i] * open_sums_[j]);
  if (squares <= kRoundingNoise) return {r};
  const auto freedom = static_cast<double>(clusters_ - 1);
  const double margin =
      student_quantile(freedom) * std::sqrt(squares * (freedom + 1) / freedom) / (1 - r * r);
  return {r, std::tanh(std::atanh(r) - margin), std::tanh(std::atanh(r) + margin)};
}

Estimate clustered_median(const ObservationPass& pass) {
  std::uint64_t count = 0;
  pass([&count](Observation) { ++count; });
  if (count == 0) return {};
  const double median = quantile(pass, count, 0.5);

  ClusteredMean below;
  pass([&](Observation seen) { below.add(seen.cluster, seen.value == median ? 0.5 : seen.value < median); });
  const Estimate share = below.mean();
  const double margin = share.high - share.value;
  if (std::isnan(margin) || margin >= 0.5) return {median};
  return {median, quantile(pass, count, 0.5 - margin), quantile(pass, count, 0.5 + margin)};
}

}  // namespace plypipe::inline stats
