#include "stats/intervals.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <vector>

#include "base/random.hpp"

namespace plypipe::inline stats {
namespace {

// Each value is a cluster, in which it stands `copies` times.
ClusteredMean mean_of(const std::vector<double>& values, int copies = 1) {
  ClusteredMean mean;
  for (std::size_t i = 0; i < values.size(); ++i)
    for (int copy = 0; copy < copies; ++copy) mean.add(Cluster{i}, values[i]);
  return mean;
}

TEST_CASE("independent values get Student's interval, and copies within a cluster add nothing") {
  for (const int copies : {1, 7}) {
    const Estimate mean = mean_of({1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, copies).mean();
    CHECK(mean.value == 5.5);
    CHECK(mean.low == doctest::Approx(3.334).epsilon(1e-3));
    CHECK(mean.high == doctest::Approx(7.666).epsilon(1e-3));
  }
}

TEST_CASE("a share of nothing but successes keeps an interval") {
  const Estimate share = mean_of(std::vector(10, 1.0), 3).share();
  CHECK(share.low == doctest::Approx(0.7225).epsilon(1e-3));
  CHECK(share.high == doctest::Approx(1));
}

TEST_CASE("one cluster has a value but no interval") {
  CHECK(std::isnan(mean_of({}).mean().value));
  const Estimate root = mean_of({9}, 5).root_mean();
  CHECK(root.value == 3);
  CHECK(std::isnan(root.low));
  CHECK(std::isnan(clustered_median(std::vector<Observation>{{Cluster{}, 2}}).high));
}

TEST_CASE("intervals cover the truth 95 times in 100 on correlated data") {
  constexpr int kRounds = 1000;
  int means = 0, shares = 0, medians = 0;
  const auto covers = [](Estimate estimate, double truth) {
    return estimate.low <= truth && truth <= estimate.high;
  };
  for (int round = 0; round < kRounds; ++round) {
    Random random(Seed{6}, round);
    ClusteredMean mean, positive;
    std::vector<Observation> all;
    for (std::uint64_t game = 0; game < 60; ++game) {
      const double shared = random.normal();
      for (auto left = 1 + random.below(8); left > 0; --left)
        all.push_back({Cluster{game}, shared + random.normal() / 2});
    }
    for (const auto& [game, value] : all) {
      mean.add(game, value);
      positive.add(game, value > 0);
    }
    means += covers(mean.mean(), 0);
    shares += covers(positive.share(), 0.5);
    medians += covers(clustered_median(all), 0);
  }
  for (const int covered : {means, shares, medians}) CHECK(std::abs(covered - 950) <= 22);
}

}  // namespace
}  // namespace plypipe::inline stats
