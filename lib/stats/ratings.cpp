#include "stats/ratings.hpp"

#include <Eigen/IterativeLinearSolvers>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/random.hpp"
#include "stats/elimination.hpp"
#include "stats/intervals.hpp"

namespace plypipe::inline stats {
namespace {

constexpr double kEloPerLogit = 400 / std::numbers::ln10;

struct Link {
  Eigen::Index player, opponent;
  double losses, draws, wins, added_draws;

  double games() const { return losses + draws + wins + added_draws; }
  double points() const { return wins + (draws + added_draws) / 2; }
  double expected(const Eigen::VectorXd& logits) const {
    return 1 / (1 + std::exp(logits[opponent] - logits[player]));
  }
  double information(double p) const { return games() * p * (1 - p); }
  // An added draw varies as much as a game can, or a few like results would seem certain.
  double spread(double p) const {
    return wins * (1 - p) * (1 - p) + draws * (0.5 - p) * (0.5 - p) + losses * p * p + added_draws / 4;
  }
};

std::vector<Link> links_of(std::size_t players, std::span<const Meeting> meetings) {
  std::vector<Link> links;
  std::vector<double> games(players);
  for (const auto& [player, opponent, counts] : meetings) {
    links.push_back({static_cast<Eigen::Index>(player), static_cast<Eigen::Index>(opponent),
                     static_cast<double>(counts[0]), static_cast<double>(counts[1]),
                     static_cast<double>(counts[2]), 0});
    for (const std::size_t side : {player, opponent}) games[side] += links.back().games();
  }
  for (Link& link : links)
    link.added_draws = link.games() * (0.5 / games[link.player] + 0.5 / games[link.opponent]);
  return links;
}

Laplacian laplacian(const std::vector<Link>& links, const Eigen::VectorXd& logits,
                    double (Link::*weight)(double) const) {
  std::vector<Eigen::Triplet<double, Eigen::Index>> entries;
  for (const Link& link : links) {
    const Eigen::Index a = link.player, b = link.opponent;
    const double w = (link.*weight)(link.expected(logits));
    entries.insert(entries.end(), {{a, a, w}, {b, b, w}, {a, b, -w}, {b, a, -w}});
  }
  Laplacian matrix(logits.size(), logits.size());
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

// Newton's method, in steps that are short enough not to overshoot.
Eigen::VectorXd likeliest_logits(Eigen::Index players, const std::vector<Link>& links) {
  Eigen::VectorXd logits = Eigen::VectorXd::Zero(players);
  for (int round = 0; round < 200; ++round) {
    Eigen::VectorXd surplus = Eigen::VectorXd::Zero(players);
    for (const Link& link : links) {
      const double points = link.points() - link.games() * link.expected(logits);
      surplus[link.player] += points;
      surplus[link.opponent] -= points;
    }
    Laplacian information = laplacian(links, logits, &Link::information);
    information.diagonal() *= 1 + 1e-9;  // Only differences are determined.
    Eigen::ConjugateGradient<Laplacian, Eigen::Lower | Eigen::Upper> solver(information);
    const Eigen::VectorXd step = solver.setTolerance(1e-4).solve(surplus);
    double longest = 0;
    for (const Link& link : links)
      longest = std::max(longest, std::abs(step[link.player] - step[link.opponent]));
    logits += step / std::max(1.0, longest);
    if (longest < 1e-6) break;
  }
  return logits;
}

std::vector<std::vector<Eigen::Index>> pools_of(Eigen::Index players, const std::vector<Link>& links) {
  std::vector<Eigen::Index> parent(players);
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](Eigen::Index player) {
    while (parent[player] != player) player = parent[player] = parent[parent[player]];
    return player;
  };
  for (const Link& link : links) parent[root(link.player)] = root(link.opponent);
  std::vector<std::vector<Eigen::Index>> pools(players);
  for (Eigen::Index player = 0; player < players; ++player) pools[root(player)].push_back(player);
  std::erase(pools, std::vector<Eigen::Index>{});
  std::ranges::stable_sort(pools, std::greater(), [](const auto& pool) { return pool.size(); });
  return pools;
}

// How the ratings of one pool, each against their mean, vary with the luck of its games. This is the sandwich
// estimate, which allows for draws.
class Sandwich {
 public:
  Sandwich(const std::vector<Link>& links, const Eigen::VectorXd& logits)
      : links_(links),
        logits_(logits),
        information_(laplacian(links, logits, &Link::information)),
        spread_(laplacian(links, logits, &Link::spread)),
        own_information_(information_.diagonal()) {
    solver_.setTolerance(1e-4).compute(information_);
  }

  Eigen::VectorXd exact_variances() const {
    const Eigen::Index size = logits_.size();
    return Eigen::VectorXd::NullaryExpr(size, [&](Eigen::Index player) {
      const Eigen::VectorXd effects = shifts(Eigen::VectorXd::Unit(size, player).array() - 1.0 / size);
      return effects.dot(spread_ * effects);
    });
  }

  // By drawing the luck anew. What a player's own luck adds is known exactly and left out of the drawing, so
  // that few rounds do where players met many others.
  Eigen::VectorXd simulated_variances() const {
    constexpr int kFewestRounds = 16, kMostRounds = 256;
    constexpr double kPreciseEnough = 0.04;  // Of a variance, so 2% of a margin.
    const Eigen::ArrayXd own = spread_.diagonal().array() / own_information_.array().square();
    Eigen::ArrayXd sum = Eigen::ArrayXd::Zero(own.size()), squares = sum;
    Random random(Seed{1});
    for (int round = 1;; ++round) {
      Eigen::VectorXd surplus = Eigen::VectorXd::Zero(own.size());
      for (const Link& link : links_) {
        const double luck = std::sqrt(link.spread(link.expected(logits_))) * (random.below(2) == 0 ? 1 : -1);
        surplus[link.player] += luck;
        surplus[link.opponent] -= luck;
      }
      const Eigen::ArrayXd rest =
          shifts(surplus).array().square() - (surplus.array() / own_information_.array()).square();
      sum += rest;
      squares += rest.square();
      const Eigen::ArrayXd variances = (own + sum / round).max(own / 4);
      const double error = std::sqrt(((squares - sum.square() / round) / variances.square()).mean()) / round;
      if (round == kMostRounds || (round >= kFewestRounds && error < kPreciseEnough)) return variances;
    }
  }

 private:
  // What points beyond the expected ones do to the logits.
  Eigen::VectorXd shifts(const Eigen::VectorXd& surplus) const {
    const Eigen::VectorXd solution = solver_.solve(surplus);
    return solution.array() - solution.mean();
  }

  const std::vector<Link>& links_;
  const Eigen::VectorXd& logits_;
  Laplacian information_, spread_;
  Eigen::VectorXd own_information_;
  Eigen::ConjugateGradient<Laplacian, Eigen::Lower | Eigen::Upper, ApproximateElimination> solver_;
};

}  // namespace

std::vector<Rating> fit_ratings(std::size_t players, std::span<const Meeting> meetings,
                                std::size_t most_exact) {
  const std::vector<Link> links = links_of(players, meetings);
  const Eigen::VectorXd logits = likeliest_logits(static_cast<Eigen::Index>(players), links);
  const auto pools = pools_of(logits.size(), links);

  std::vector<Rating> ratings(players);
  std::vector<Eigen::Index> place_in_pool(players);
  for (std::size_t pool = 0; pool < pools.size(); ++pool)
    for (Eigen::Index place = 0; const Eigen::Index player : pools[pool]) {
      ratings[player].pool = pool;
      place_in_pool[player] = place++;
    }
  std::vector<std::vector<Link>> links_by_pool(pools.size());
  for (const Link& link : links) {
    Link& own = links_by_pool[ratings[link.player].pool].emplace_back(link);
    own.player = place_in_pool[link.player];
    own.opponent = place_in_pool[link.opponent];
  }
  for (std::size_t pool = 0; pool < pools.size(); ++pool) {
    const Eigen::VectorXd own = logits(pools[pool]).array() - logits(pools[pool]).mean();
    const Sandwich sandwich(links_by_pool[pool], own);
    const Eigen::VectorXd variances =
        pools[pool].size() <= most_exact ? sandwich.exact_variances() : sandwich.simulated_variances();
    for (Eigen::Index i = 0; i < own.size(); ++i)
      ratings[pools[pool][i]] = {kEloPerLogit * own[i], kEloPerLogit * kZ95 * std::sqrt(variances[i]), pool};
  }
  return ratings;
}

}  // namespace plypipe::inline stats
