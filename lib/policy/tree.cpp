#include "policy/tree.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "chess/outcome.hpp"
#include "value/time_budget.hpp"

namespace plypipe::policy {
namespace {

using Clock = std::chrono::steady_clock;

constexpr float kCuriosity = 0.7F;
constexpr float kClearlyWorse = 0.08F;
constexpr std::uint64_t kMostVisits = 250'000;  // About 300 MB.
constexpr float kHalfWon = 400;                 // In centipawns.

// Unlike an expected score, this still tells a large lead from a larger one.
float value_of(Score score) {
  return static_cast<float>(score) / (kHalfWon + std::abs(static_cast<float>(score)));
}

int centipawns_of(float value) {
  return static_cast<int>(std::lround(kHalfWon * value / std::max(1 - std::abs(value), 0.04F)));
}

std::uint64_t visit_limit(const GoLimits& limits) {
  std::uint64_t most = std::min(limits.nodes.value_or(kMostVisits), kMostVisits);
  if (limits.depth) most = std::min(most, std::uint64_t{1} << std::clamp(*limits.depth, 0, 20));
  return most;
}

}  // namespace

Tree::Tree(Predictor& predictor, const Scene& root, const Conditions& conditions,
           std::span<const Move> candidates)
    : predictor_(predictor), root_(root), conditions_(conditions) {
  add_node(root);
  std::vector<Edge>& edges = nodes_.front().edges;
  if (candidates.empty() || candidates.size() == edges.size()) return;
  std::erase_if(edges, [&](const Edge& edge) {
    return std::find(candidates.begin(), candidates.end(), edge.move) == candidates.end();
  });
  float total = 0;
  for (const Edge& edge : edges) total += edge.prior;
  for (Edge& edge : edges) edge.prior /= total;
}

void Tree::add_node(const Scene& scene) {
  constexpr float kLeastLogPrior = -60;  // Above what a float rounds to 0.
  const auto log_priors = predictor_.log_probabilities(scene, conditions_);
  Node& node = nodes_.emplace_back(Node{scene.turn()});
  node.edges.reserve(log_priors.size());
  for (const Glimpse& glimpse : node.turn.moves)
    node.edges.push_back({glimpse.move, std::exp(std::max(log_priors[node.edges.size()], kLeastLogPrior)),
                          value_of(glimpse.settled)});
}

void Tree::grow(const GoLimits& limits, Clock::time_point asked, ThinkingLink& link) {
  const search::TimeBudget budget = search::time_budget(limits);
  const auto time = budget.usual && budget.most ? std::min(budget.usual, budget.most) : budget.most;
  auto reported = Clock::now();
  while (nodes_.front().visits < visit_limit(limits) && !link.stop) {
    const auto now = Clock::now();
    if (link.pondering) asked = now;
    if (time && now - asked >= *time) break;
    if (now - reported >= std::chrono::seconds(1)) {
      link.report(thought(most_visited(nodes_.front()).move));
      reported = now;
    }
    visit();
  }
}

void Tree::visit() {
  Scene scene = root_;
  path_.clear();
  for (std::uint32_t index = 0; path_.empty() || index != 0; index = path_.back()->child) {
    Node& node = nodes_[index];
    scene.recall(node.turn);
    path_.push_back(&most_promising(node));
    ++node.visits;
    scene.play(path_.back()->move);
  }
  // A node's edges stay in place when the vector of nodes grows.
  float value = leaf_value(scene);
  for (Edge* edge : std::views::reverse(path_)) {
    value = -value;
    edge->value += (value - edge->value) / static_cast<float>(++edge->visits);
  }
}

// For the side to move. Unless the game is over, the leaf becomes a node.
float Tree::leaf_value(Scene& scene) {
  const Position& position = scene.position();
  if (!has_legal_move(position)) return position.in_check() ? -1 : 0;
  if (scene.times_seen() > 0 || position.halfmove_clock() >= 100 || is_insufficient_material(position))
    return 0;
  scene.look(predictor_.glancer());
  path_.back()->child = static_cast<std::uint32_t>(nodes_.size());
  add_node(scene);
  return value_of(scene.turn().best);
}

Tree::Edge& Tree::most_promising(Node& node) {
  const float curiosity = kCuriosity * std::sqrt(static_cast<float>(node.visits));
  const auto promise = [curiosity](const Edge& edge) {
    return edge.value + curiosity * edge.prior / static_cast<float>(1 + edge.visits);
  };
  return *std::max_element(node.edges.begin(), node.edges.end(),
                           [&](const Edge& a, const Edge& b) { return promise(a) < promise(b); });
}

const Tree::Edge& Tree::most_visited(const Node& node) {
  return *std::max_element(node.edges.begin(), node.edges.end(), [](const Edge& a, const Edge& b) {
    return a.visits != b.visits ? a.visits < b.visits : a.prior < b.prior;
  });
}

// The root's own visit is shared out by the priors.
std::vector<Tree::Verdict> Tree::verdicts() const {
  const Node& root = nodes_.front();
  const Edge& best = most_visited(root);
  std::vector<Verdict> all;
  all.reserve(root.edges.size());
  for (const Edge& edge : root.edges)
    all.push_back({edge.move,
                   (static_cast<float>(edge.visits) + edge.prior) / static_cast<float>(root.visits),
                   best.visits > 0 && edge.value < best.value - kClearlyWorse});
  std::sort(all.begin(), all.end(), [](const Verdict& a, const Verdict& b) {
    return a.share != b.share ? a.share > b.share : a.move.bits() < b.move.bits();
  });
  return all;
}

Thought Tree::thought(Move move) const {
  const Node& root = nodes_.front();
  const Edge* edge = &*std::find_if(root.edges.begin(), root.edges.end(),
                                    [move](const Edge& candidate) { return candidate.move == move; });
  Thought thought{.nodes = root.visits, .line = {move}};
  if (root.turn.find(move)->settled == search::mates_at(1)) {
    thought.mate_in = 1;
  } else {
    thought.centipawns = centipawns_of(edge->value);
  }
  while (edge->child != 0 && nodes_[edge->child].visits > 1) {
    edge = &most_visited(nodes_[edge->child]);
    thought.line.push_back(edge->move);
  }
  thought.depth = thought.selective_depth = static_cast<int>(thought.line.size());
  return thought;
}

}  // namespace plypipe::policy
