#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "knn/model.hpp"
#include "knn/tune.hpp"

namespace plypipe::knn {
namespace {

constexpr auto kE4 = static_cast<FirstMove>(12 + 64 * 28);

Counts counted(const std::vector<Cell>& games) {
  Counter counter;
  for (const Cell& cell : games) counter.add({cell, 1});
  return counter.finish();
}

// Narrow ranges, so that ties and thin groups are common.
Cell random_cell(Random& random) {
  return {static_cast<FirstMove>(random.below(3)), static_cast<Result>(random.below(4)),
          static_cast<Rating>(1500 + random.below(12)), static_cast<Rating>(1500 + random.below(12))};
}

// The definition, game by game.
double plain_prediction(const std::vector<Cell>& all, const Cell& query, Color side, std::size_t k) {
  auto games = all;
  std::erase_if(games, [&](Cell c) { return c.result != query.result || c.first_move != query.first_move; });
  if (games.size() < k) {
    games = all;
    std::erase_if(games, [&](Cell c) { return c.result != query.result; });
  }
  if (games.size() < k) games = all;
  k = std::min(k, games.size());

  const auto distance = [&](Cell c) { return std::abs(c.rating(~side) - query.rating(~side)); };
  std::sort(games.begin(), games.end(), [&](Cell a, Cell b) { return distance(a) < distance(b); });
  const int last = distance(games[k - 1]);
  double nearer = 0, tied = 0, sum = 0, weights = 0;
  for (const Cell game : games) {
    nearer += distance(game) < last;
    tied += distance(game) == last;
  }
  for (const Cell game : games) {
    if (distance(game) > last) break;
    const double weight = (distance(game) < last ? 1 : (k - nearer) / tied) / (distance(game) + 1);
    sum += weight * game.rating(side);
    weights += weight;
  }
  return sum / weights;
}

TEST_CASE("the index agrees with a search through every game") {
  for (std::uint64_t round = 0; round < 400; ++round) {
    Random random(Seed{3}, round);
    std::vector<Cell> games(1 + random.below(120));
    for (Cell& game : games) game = random_cell(random);
    const auto side = static_cast<Color>(round % 2);
    const auto k = static_cast<std::uint32_t>(1 + random.below(12));
    const Cell asked = random_cell(random);

    const Query query = {asked.first_move, asked.result, asked.rating(~side)};
    const auto found = Index(counted(games), side).nearest(query, k);
    CHECK(estimate(Estimator::Mean, found.neighbours, query.opponent) ==
          doctest::Approx(plain_prediction(games, asked, side, k)).epsilon(1e-12));
  }
}

TEST_CASE("each estimator on neighbours worked out by hand") {
  const std::vector<Neighbour> near = {{1500, 1400, 0, 1}, {1501, 1601, 1, 1}, {1497, 1997, 3, 2}};
  CHECK(estimate(Estimator::Mean, near, 1500) == doctest::Approx(1599.5));
  CHECK(estimate(Estimator::MeanGap, near, 1500) == doctest::Approx(1600));
  CHECK(estimate(Estimator::Median, near, 1500) == 1799);
  CHECK(estimate(Estimator::MedianGap, near, 1500) == 1800);
  CHECK(estimate(Estimator::MedianGap, near, std::nullopt) == 1799);
  CHECK(estimate(Estimator::Median, std::span(near).first(1), 1500) == 1400);
}

TEST_CASE("counts keep one entry a cell, in any order of games") {
  Random random(Seed{4});
  std::vector<Cell> games(150'000);
  for (Cell& game : games) game = random_cell(random);
  const Counts counts = counted(games);
  CHECK(counts.size() == 3 * 4 * 12 * 12);
  CHECK(total_games(counts) == games.size());
  random.shuffle(std::span(games));
  CHECK(counted(games) == counts);
}

TEST_CASE("a search among billions of games returns pairs of ratings, not games") {
  const Counts counts = {{{kE4, Result::Draw, 1400, 1500}, 3'000'000'000},
                         {{kE4, Result::Draw, 1800, 1500}, 1'000'000'000}};
  const auto found = Index(counts, White).nearest({kE4, Result::Draw, 1490}, 5);
  CHECK(found.neighbours.size() == 2);
  CHECK(estimate(Estimator::Mean, found.neighbours, 1490) == doctest::Approx(1500));

  Counter counter;
  counter.add(counts[0]);
  counter.add(counts[0]);
  CHECK_THROWS_WITH(counter.finish(), doctest::Contains("more than"));
}

TEST_CASE("first moves are spelled as in UCI") {
  CHECK(first_move_text(kE4) == "e2e4");
  CHECK(first_move_text(static_cast<FirstMove>(48 + 64 * 56 + 4096 * 4)) == "a7a8q");
  CHECK(first_move_text(FirstMove{}).empty());
}

TEST_CASE("tuning finds the median gap when gaps are mostly fixed, with outliers") {
  Random random(Seed{5});
  std::vector<Cell> games;
  for (int i = 0; i < 300; ++i) {
    const auto black = static_cast<Rating>(1000 + random.below(1000));
    games.push_back({kE4, Result::WhiteWins, static_cast<Rating>(black + (i % 10 == 0 ? 550 : 50)), black});
  }
  const Trial best = cross_validate(counted(games), {}).front();
  CHECK(best.settings.estimator == Estimator::MedianGap);
  CHECK(best.mean_error == doctest::Approx(50));
  CHECK(cross_validate(counted(games), {.k = 7}).front().settings.k == 7);
  CHECK_THROWS_WITH(cross_validate(counted({games[0]}), {}), doctest::Contains("too few"));
}

TEST_CASE("copies of games do not flatter the tuning") {
  Random random(Seed{6});
  std::vector<Cell> games;
  for (int i = 0; i < 200; ++i)
    games.insert(games.end(), 3,
                 {kE4, Result::WhiteWins, static_cast<Rating>(1000 + random.below(1000)),
                  static_cast<Rating>(1000 + random.below(1000))});
  // No guess of such a rating can be off by less than 250 on average.
  CHECK(cross_validate(counted(games), {}).front().mean_error > 220);
}

const Count kWin = {{FirstMove{1804}, Result::WhiteWins, 1500, 1400}, 2};
const Count kDraw = {{FirstMove{1804}, Result::Draw, 900, 2900}, 1};

Model reread(const Model& model) { return read_model(Safetensors("m", model_bytes(model))); }

TEST_CASE("a model survives its file") {
  const Model model = {{200, Estimator::MedianGap, Sides::Both}, {kWin, kDraw}};
  CHECK(reread(model).settings == model.settings);
  CHECK(reread(model).counts == model.counts);
}

TEST_CASE("a model that breaks the format's rules is refused") {
  CHECK_THROWS_WITH(reread({{}, {}}), "m: the model holds no games");
  CHECK_THROWS_WITH(reread({{}, {kDraw, kWin}}), "m: the model is damaged at cell 1");
  CHECK_THROWS_WITH(reread({{}, {{kWin.cell, 0}}}), "m: the model is damaged at cell 0");
  CHECK_THROWS_WITH(reread({{.k = 0}, {kWin}}), doctest::Contains("k"));
}

}  // namespace
}  // namespace plypipe::knn
