#include "stats/elimination.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "base/random.hpp"

namespace plypipe::inline stats {

// Takes out the node with the fewest neighbours, again and again. Exact elimination would link every two of
// them; this links them by a random tree that weighs as much on average.
void ApproximateElimination::compute(const Laplacian& matrix) {
  std::vector<std::map<Eigen::Index, double>> graph(matrix.cols());
  std::set<std::pair<std::size_t, Eigen::Index>> by_degree;
  for (Eigen::Index node = 0; node < matrix.cols(); ++node) {
    for (Laplacian::InnerIterator entry(matrix, node); entry; ++entry)
      if (entry.row() != node) graph[node][entry.row()] = -entry.value();
    by_degree.emplace(graph[node].size(), node);
  }
  Random random(Seed{1});
  std::vector<Edge> edges;
  std::vector<double> sums;
  while (!by_degree.empty()) {
    const Eigen::Index node = by_degree.extract(by_degree.begin()).value().second;
    edges.clear();
    for (const auto& [to, weight] : std::exchange(graph[node], {})) {
      by_degree.erase({graph[to].size(), to});
      graph[to].erase(node);
      edges.push_back({to, weight});
    }
    std::ranges::stable_sort(edges, {}, &Edge::weight);
    double total = 0;
    sums.clear();
    for (const Edge& edge : edges) sums.push_back(total += edge.weight);
    for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
      const double rest = total - sums[i], weight = edges[i].weight * rest / total;
      const auto drawn =
          std::upper_bound(sums.begin() + i + 1, sums.end() - 1, sums[i] + random.uniform() * rest);
      const Eigen::Index one = edges[i].to, other = edges[drawn - sums.begin()].to;
      graph[one][other] += weight;
      graph[other][one] += weight;
    }
    steps_.push_back({node, total, shares_.size(), shares_.size() + edges.size()});
    for (const auto& [to, weight] : edges) {
      shares_.push_back({to, weight / total});
      by_degree.emplace(graph[to].size(), to);
    }
  }
}

Eigen::VectorXd ApproximateElimination::solve(Eigen::VectorXd values) const {
  double* const at = values.data();
  for (const auto& [node, weight, begin, end] : steps_) {
    for (std::size_t i = begin; i < end; ++i) at[shares_[i].to] += shares_[i].weight * at[node];
    at[node] = weight > 0 ? at[node] / weight : 0;
  }
  for (const auto& [node, weight, begin, end] : std::views::reverse(steps_))
    for (std::size_t i = begin; i < end; ++i) at[node] += shares_[i].weight * at[shares_[i].to];
  return values;
}

}  // namespace plypipe::inline stats
