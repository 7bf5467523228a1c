#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/random.hpp"
#include "stats/elo.hpp"
#include "stats/intervals.hpp"
#include "stats/linear.hpp"
#include "stats/ratings.hpp"

namespace plypipe::inline stats {
namespace {

using Counts = std::vector<std::uint64_t>;
using PairCounts = std::array<std::uint64_t, 5>;

// A match from lopsided openings, which is where pairs matter: each favours one colour by 150 Elo.
// The player's expected score is that of `elo`.
void play_pair(double elo, Random& random, PairCounts& counts) {
  int half_points = 0;
  for (const double bias : {0.2, -0.2}) {
    const double score = score_of_elo(elo) + bias, luck = random.uniform();
    half_points += int{luck < score - 0.15} + int{luck < score + 0.15};
  }
  ++counts[half_points];
}

// The expected figures are those that the fastchess project publishes with its tests.
TEST_CASE("Elo, its interval and the likelihood of superiority match published figures") {
  struct Case {
    Counts counts;
    double elo, half_width, normalized, superiority;
  };
  for (const Case& c : {Case{{96, 111, 136}, 40.70, 30.43, 49.77, 0.9960},
                        Case{{34, 54, 63, 64, 75}, 55.58, 27.65, 57.94, 1.0000},
                        Case{{332, 433, 498, 333, 334}, -8.64, 10.33, -9.17, 0.0505}}) {
    const EloEstimate found = estimate_elo(c.counts);
    CHECK(std::abs(found.elo - c.elo) < 0.01);
    CHECK(std::abs((found.high - found.low) / 2 - c.half_width) < 0.01);
    CHECK(std::abs(*found.normalized - c.normalized) < 0.01);
    CHECK(std::abs(found.superiority - c.superiority) < 0.0001);
  }
}

TEST_CASE("log-likelihood ratios match published figures") {
  using enum Sprt::Scale;
  struct Case {
    Counts counts;
    double elo0, elo1;
    Sprt::Scale scale;
    double ratio;
  };
  for (const Case& c : {Case{{21184, 40708, 21404}, 0.5, 2.5, Logistic, -1.57},
                        Case{{223, 9863, 21279, 10037, 246}, 0.5, 2.5, Logistic, -3.07},
                        Case{{871, 26175, 55983, 26678, 821}, 0, 2, Logistic, -4.98},
                        Case{{36027, 68692, 36433}, 0, 2, Normalized, 0.92},
                        Case{{365, 16618, 36229, 16974, 390}, 0, 2, Normalized, 2.25},
                        Case{{127, 4883, 10712, 5150, 104}, -1.75, 0.25, Normalized, 3.01},
                        Case{{0, 0, 0, 0, 5550}, 0, 5, Normalized, 111.82}}) {
    const Sprt test{.elo0 = c.elo0, .elo1 = c.elo1, .scale = c.scale};
    CHECK(std::abs(test.log_likelihood_ratio(c.counts) - c.ratio) < 0.006 + std::abs(c.ratio) / 2000);
  }
}

TEST_CASE("the interval holds the truth in 95% of simulated matches") {
  Random random(Seed{1});
  int held = 0;
  for (int match = 0; match < 2000; ++match) {
    PairCounts counts{};
    for (int pair = 0; pair < 100; ++pair) play_pair(40, random, counts);
    const EloEstimate found = estimate_elo(counts);
    held += int{found.low <= 40 && 40 <= found.high};
  }
  CHECK(held > 1865);
  CHECK(held < 1930);
}

// The exact chance, over all ways for so many games to end.
double chance_of_gain_between_equals(std::uint64_t games, double draw_rate) {
  double chance = 0;
  for (std::uint64_t wins = 0; wins <= games; ++wins)
    for (std::uint64_t losses = 0; losses < wins && wins + losses <= games; ++losses) {
      const std::uint64_t draws = games - wins - losses;
      if (!estimate_elo(Counts{losses, draws, wins}).shows_gain()) continue;
      const auto factorial = [](std::uint64_t n) { return std::tgamma(static_cast<double>(n + 1)); };
      chance += factorial(games) / factorial(wins) / factorial(draws) / factorial(losses) *
                std::pow(draw_rate, draws) * std::pow((1 - draw_rate) / 2, wins + losses);
    }
  return chance;
}

TEST_CASE("an equal player seldom shows a gain, however short the match") {
  for (const std::uint64_t games : {1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 30, 50})
    for (const double draw_rate : {0.0, 0.3, 0.8}) {
      CAPTURE(games);
      CHECK(chance_of_gain_between_equals(games, draw_rate) < 0.05);
    }
  CHECK(chance_of_gain_between_equals(50, 0.3) > 0.02);
}

TEST_CASE("a gain without luck is too high about half of the time, where the plain estimate always is") {
  Random random(Seed{7});
  int gains = 0, too_high = 0, plain_too_high = 0;
  while (gains < 200) {
    PairCounts counts{};
    for (int pair = 0; pair < 150; ++pair) play_pair(20, random, counts);
    const EloEstimate found = estimate_elo(counts);
    gains += int{found.shows_gain()};
    too_high += int{found.gain_without_luck() > 20};
    plain_too_high += int{found.shows_gain() && found.elo > 20};
  }
  CHECK(plain_too_high == 200);
  CHECK(std::abs(too_high - 100) < 25);
}

TEST_CASE("simulated sequential tests err about as often as alpha and beta allow") {
  const Sprt test{.elo0 = 0, .elo1 = 40, .alpha = 0.05, .beta = 0.1};
  Random random(Seed{2});
  const auto accepted_of_500 = [&](double elo) {
    int accepted = 0;
    for (int match = 0; match < 500; ++match) {
      PairCounts counts{};
      while (test.decide(counts) == Sprt::Decision::Undecided)
        for (int pair = 0; pair < 4; ++pair) play_pair(elo, random, counts);
      accepted += int{test.decide(counts) == Sprt::Decision::Accepted};
    }
    return accepted;
  };
  CHECK(std::abs(accepted_of_500(0) - 22) < 14);
  CHECK(std::abs(accepted_of_500(40) - 456) < 19);
}

TEST_CASE("results that are all alike leave an interval, and decide nothing at once") {
  const EloEstimate draws = estimate_elo(Counts{0, 0, 10, 0, 0});
  CHECK(draws.elo == 0);
  CHECK(draws.low == doctest::Approx(-draws.high));
  CHECK(draws.high > 50);
  CHECK(draws.superiority == 0.5);
  for (const auto scale : {Sprt::Scale::Logistic, Sprt::Scale::Normalized})
    for (std::size_t kind = 0; kind < 5; ++kind) {
      PairCounts counts{};
      counts[kind] = 2;
      CHECK(std::abs(Sprt{.scale = scale}.log_likelihood_ratio(counts)) < 0.5);
    }
}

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
  CHECK(share.low == doctest::Approx(10 / (10 + 2.262 * 2.262)).epsilon(1e-3));
  CHECK(share.high == doctest::Approx(1));
}

TEST_CASE("one cluster has a value but no interval") {
  CHECK(std::isnan(mean_of({}).mean().value));
  const Estimate root = mean_of({9}, 5).root_mean();
  CHECK(root.value == 3);
  CHECK(std::isnan(root.low));
  CHECK(std::isnan(clustered_median([](const auto& take) { take({Cluster{}, 2}); }).high));
}

TEST_CASE("intervals cover the truth 95 times in 100 on correlated data") {
  constexpr int kRounds = 1000;
  int means = 0, shares = 0, medians = 0, correlations = 0;
  const auto covers = [](Estimate estimate, double truth) {
    return estimate.low <= truth && truth <= estimate.high;
  };
  for (int round = 0; round < kRounds; ++round) {
    Random random(Seed{6}, round);
    ClusteredMean mean, positive;
    ClusteredCorrelation together;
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
    for (std::uint64_t game = 0; game < 200; ++game) {
      const double shared = random.normal();
      for (int move = 0; move < 4; ++move)
        together.add(Cluster{game}, 9 + shared + random.normal(), 3 * (shared + random.normal()));
    }
    correlations += covers(together.correlation(), 0.5);
    means += covers(mean.mean(), 0);
    shares += covers(positive.share(), 0.5);
    medians += covers(clustered_median([&all](const auto& take) { std::ranges::for_each(all, take); }), 0);
  }
  for (const int covered : {means, shares, medians, correlations}) CHECK(std::abs(covered - 950) <= 22);
}

}  // namespace

TEST_CASE("regression finds a plane, and bears inputs that say nothing or the same") {
  Regression regression(5);
  for (int x = 0; x < 10; ++x)
    for (int y = 0; y < 10; ++y)
      regression.add(std::vector<double>{1, 1.0 * x, 1.0 * y, 1.0 * y, 0}, 7 + 2 * x - 6 * y);
  const std::vector<double> weights = regression.solve(1e-6), wanted{7, 2, -3, -3, 0};
  for (std::size_t i = 0; i < wanted.size(); ++i)
    CHECK(weights[i] == doctest::Approx(wanted[i]).epsilon(1e-4));
}

TEST_CASE("a ridge of as many samples as there are halves a weight") {
  Regression regression(1);
  for (int i = 0; i < 4; ++i) regression.add(std::vector{3.0}, 6);
  CHECK(regression.solve(4)[0] == doctest::Approx(1));
}

namespace {

TEST_CASE("the intervals of a rating list cover the true ratings") {
  const std::array<double, 4> truth{-150, -20, 50, 120};
  Random random(Seed{5});
  int covered = 0;
  for (int trial = 0; trial < 150; ++trial) {
    std::vector<Meeting> meetings{{0, 1}, {1, 2}, {2, 3}, {1, 3}};
    for (Meeting& meeting : meetings) {
      const double expected = score_of_elo(truth[meeting.player] - truth[meeting.opponent]);
      for (int game = 0; game < 60; ++game) {
        const double luck = random.uniform();
        ++meeting.games[int{luck < expected - 0.2} + int{luck < expected + 0.2}];
      }
    }
    const std::vector<Rating> ratings = fit_ratings(truth.size(), meetings);
    for (std::size_t i = 0; i < truth.size(); ++i)
      covered += int{std::abs(ratings[i].elo - truth[i]) < ratings[i].margin};
  }
  CHECK(covered > 550);
  CHECK(covered < 590);
}

TEST_CASE("simulated margins agree with exact ones, on a ladder and where everyone met many") {
  constexpr std::size_t kPlayers = 24;
  for (const std::size_t reach : {1, 12}) {
    std::vector<Meeting> meetings;
    for (std::size_t player = 0; player < kPlayers; ++player)
      for (std::size_t other = player + 1; other <= player + reach && other < kPlayers; ++other)
        meetings.push_back({player, other, {2 + player % 3, other % 2, 3}});
    const auto exact = fit_ratings(kPlayers, meetings), simulated = fit_ratings(kPlayers, meetings, 0);
    for (std::size_t player = 0; player < kPlayers; ++player)
      CHECK(std::abs(simulated[player].margin / exact[player].margin - 1) < 0.15);
  }
}

}  // namespace

}  // namespace plypipe::inline stats
