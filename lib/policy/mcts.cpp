#include "policy/mcts.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "chess/outcome.hpp"
#include "search/score.hpp"
#include "search/time_budget.hpp"

namespace plypipe::policy {
namespace {

using Clock = std::chrono::steady_clock;

constexpr float kCPuct = 0.7F;
constexpr float kClearlyWorse = 0.08F;
constexpr std::uint64_t kMostVisits = 250'000;  // About 300 MB.
constexpr float kHalfWon = 400;                 // In centipawns.

// Unlike an expected score, this still tells a large lead from a larger one.
float value_of(MoverValue score) {
  return static_cast<float>(score) / (kHalfWon + std::abs(static_cast<float>(score)));
}

int centipawns_of(float value) {
  return static_cast<int>(std::lround(kHalfWon * value / std::max(1 - std::abs(value), 0.04F)));
}

std::uint64_t visit_limit(const engine::Limits& limits) {
  std::uint64_t most = std::min(limits.nodes.value_or(kMostVisits), kMostVisits);
  if (limits.depth) most = std::min(most, std::uint64_t{1} << std::clamp(*limits.depth, 0, 20));
  return most;
}

}  // namespace

Mcts::Mcts(Predictor& predictor, const State& root, const Conditions& conditions,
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

void Mcts::add_node(const State& state) {
  constexpr float kLeastLogPrior = -60;  // Above what a float rounds to 0.
  const auto log_priors = predictor_.log_probabilities(state, conditions_);
  Node& node = nodes_.emplace_back(Node{state.turn()});
  node.edges.reserve(log_priors.size());
  for (const MoveProbe& probed : node.turn.moves)
    node.edges.push_back({probed.move, std::exp(std::max(log_priors[node.edges.size()], kLeastLogPrior)),
                          value_of(probed.quiescent)});
}

void Mcts::search(const engine::Limits& limits, Clock::time_point asked, engine::SearchControl& control) {
  const search::TimeBudget budget = search::time_budget(limits);
  const auto time = budget.usual && budget.most ? std::min(budget.usual, budget.most) : budget.most;
  auto reported = Clock::now();
  while (nodes_.front().visits < visit_limit(limits) && !control.stop) {
    const auto now = Clock::now();
    if (control.pondering) asked = now;
    if (time && now - asked >= *time) break;
    if (now - reported >= std::chrono::seconds(1)) {
      control.report(info(most_visited(nodes_.front()).move));
      reported = now;
    }
    visit();
  }
}

void Mcts::visit() {
  State state = root_;
  path_.clear();
  for (std::uint32_t index = 0; path_.empty() || index != 0; index = path_.back()->child) {
    Node& node = nodes_[index];
    state.recall(node.turn);
    path_.push_back(&select(node));
    ++node.visits;
    state.play(path_.back()->move);
  }
  // A node's edges stay in place when the vector of nodes grows.
  float value = leaf_value(state);
  for (Edge* edge : std::views::reverse(path_)) {
    value = -value;
    edge->value += (value - edge->value) / static_cast<float>(++edge->visits);
  }
}

// For the side to move. Unless the game is over, the leaf becomes a node.
float Mcts::leaf_value(State& state) {
  const Position& position = state.position();
  if (!has_legal_move(position)) return position.in_check() ? -1 : 0;
  if (state.times_seen() > 0 || position.halfmove_clock() >= 100 || is_insufficient_material(position))
    return 0;
  state.probe(predictor_.probe());
  path_.back()->child = static_cast<std::uint32_t>(nodes_.size());
  add_node(state);
  return value_of(state.turn().best);
}

Mcts::Edge& Mcts::select(Node& node) {
  const float exploration = kCPuct * std::sqrt(static_cast<float>(node.visits));
  const auto puct = [exploration](const Edge& edge) {
    return edge.value + exploration * edge.prior / static_cast<float>(1 + edge.visits);
  };
  return *std::max_element(node.edges.begin(), node.edges.end(),
                           [&](const Edge& a, const Edge& b) { return puct(a) < puct(b); });
}

const Mcts::Edge& Mcts::most_visited(const Node& node) {
  return *std::max_element(node.edges.begin(), node.edges.end(), [](const Edge& a, const Edge& b) {
    return a.visits != b.visits ? a.visits < b.visits : a.prior < b.prior;
  });
}

// The root's own visit is shared out by the priors.
std::vector<Mcts::RootMove> Mcts::root_moves() const {
  const Node& root = nodes_.front();
  const Edge& best = most_visited(root);
  std::vector<RootMove> all;
  all.reserve(root.edges.size());
  for (const Edge& edge : root.edges)
    all.push_back({edge.move,
                   (static_cast<float>(edge.visits) + edge.prior) / static_cast<float>(root.visits),
                   best.visits > 0 && edge.value < best.value - kClearlyWorse});
  std::sort(all.begin(), all.end(), [](const RootMove& a, const RootMove& b) {
    return a.share != b.share ? a.share > b.share : a.move.bits() < b.move.bits();
  });
  return all;
}

engine::SearchInfo Mcts::info(Move move) const {
  const Node& root = nodes_.front();
  const Edge* edge = &*std::find_if(root.edges.begin(), root.edges.end(),
                                    [move](const Edge& candidate) { return candidate.move == move; });
  engine::SearchInfo info{.nodes = root.visits, .line = {move}};
  const bool mates = root.turn.find(move)->quiescent == search::mates_at(1);
  info.score = mates ? engine::MoverScore{true, 1} : engine::MoverScore{false, centipawns_of(edge->value)};
  while (edge->child != 0 && nodes_[edge->child].visits > 1) {
    edge = &most_visited(nodes_[edge->child]);
    info.line.push_back(edge->move);
  }
  info.depth = info.selective_depth = static_cast<int>(info.line.size());
  return info;
}

}  // namespace plypipe::policy
