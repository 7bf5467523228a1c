#include "stats/ratings.hpp"

#include <Eigen/Cholesky>
#include <Eigen/IterativeLinearSolvers>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "stats/intervals.hpp"

namespace plypipe::inline stats {
namespace {

using Laplacian = Eigen::SparseMatrix<double>;

constexpr double kEloPerLogit = 400 / std::numbers::ln10;
// The exact intervals take the cube of the players in time.
constexpr Eigen::Index kMostForExactIntervals = 500;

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

// The sandwich estimate, which allows for draws. In a large pool the opponents' ratings are taken as exact.
Eigen::VectorXd variances(const std::vector<Eigen::Index>& pool, const Laplacian& information,
                          const Laplacian& spread) {
  const Eigen::Index size = std::ssize(pool);
  if (size > kMostForExactIntervals)
    return Eigen::VectorXd::NullaryExpr(size, [&](Eigen::Index i) {
      return spread.coeff(pool[i], pool[i]) / std::pow(information.coeff(pool[i], pool[i]), 2);
    });
  const auto part = [&](const Laplacian& matrix, double shift) -> Eigen::MatrixXd {
    return Eigen::MatrixXd::NullaryExpr(
        size, size, [&](Eigen::Index i, Eigen::Index j) { return matrix.coeff(pool[i], pool[j]) + shift; });
  };
  // The shift makes it invertible, and measures each rating against the pool's mean.
  const Eigen::LLT<Eigen::MatrixXd> factors(part(information, 1));
  const Eigen::MatrixXd half = factors.solve(part(spread, 0)).transpose();
  return factors.solve(half).diagonal();
}

}  // namespace

std::vector<Rating> fit_ratings(std::size_t players, std::span<const Meeting> meetings) {
  const std::vector<Link> links = links_of(players, meetings);
  const Eigen::VectorXd logits = likeliest_logits(static_cast<Eigen::Index>(players), links);
  const Laplacian information = laplacian(links, logits, &Link::information),
                  spread = laplacian(links, logits, &Link::spread);

  std::vector<Rating> ratings(players);
  for (std::size_t number = 0; const auto& pool : pools_of(logits.size(), links)) {
    const double mean = logits(pool).mean();
    const Eigen::VectorXd variance = variances(pool, information, spread);
    for (Eigen::Index i = 0; i < variance.size(); ++i)
      ratings[pool[i]] = {kEloPerLogit * (logits[pool[i]] - mean),
                          kEloPerLogit * kZ95 * std::sqrt(variance[i]), number};
    ++number;
  }
  return ratings;
}

}  // namespace plypipe::inline stats
