#include "engine/mcts.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "chess/outcome.hpp"
#include "nn/softmax.hpp"

namespace plypipe::engine {
namespace {

constexpr float kCPuct = 0.7F;
constexpr float kClearlyWorse = 0.08F;
constexpr std::uint64_t kMostVisits = 250'000;  // About 150 MB.

}  // namespace

Mcts::Mcts(const Query& root, const Evaluation& evaluation, std::span<const Move> candidates) : root_(root) {
  add_node(root.moves, evaluation);
  std::vector<Edge>& edges = nodes_.front().edges;
  if (candidates.size() == edges.size()) return;
  std::erase_if(edges, [&](const Edge& edge) { return std::ranges::count(candidates, edge.move) == 0; });
  float total = 0;
  for (const Edge& edge : edges) total += edge.prior;
  for (Edge& edge : edges) edge.prior /= total;
}

std::uint64_t Mcts::visit_limit(const Limits& limits) {
  std::uint64_t most = std::min(limits.nodes.value_or(kMostVisits), kMostVisits);
  if (limits.depth) most = std::min(most, std::uint64_t{1} << std::clamp(*limits.depth, 0, 20));
  return most;
}

// Without logits all moves are equally likely, and without a first look each is as good as the position.
void Mcts::add_node(std::span<const Move> moves, const Evaluation& evaluation) {
  constexpr float kLeastPrior = 1e-26F;
  const float value = evaluation.known_value();
  std::vector<float> priors = evaluation.logits;
  priors.resize(moves.size());
  nn::softmax(priors);
  std::vector<Edge>& edges = nodes_.emplace_back().edges;
  edges.reserve(moves.size());
  for (std::size_t i = 0; i < moves.size(); ++i)
    edges.push_back({moves[i], std::max(priors[i], kLeastPrior),
                     evaluation.move_values.empty() ? value : evaluation.move_values[i]});
}

std::optional<Query> Mcts::descend() {
  leaf_ = *root_.game;
  path_.clear();
  for (std::uint32_t index = 0; path_.empty() || index != 0; index = path_.back()->child) {
    Node& node = nodes_[index];
    path_.push_back(&select(node));
    ++node.visits;
    leaf_.play(path_.back()->move);
  }
  if (const auto ending = ending_by_rules(leaf_); ending || leaf_.repetitions.times_seen() > 0) {
    back_up(ending == Ending::Checkmate ? -1 : 0);
    return std::nullopt;
  }
  leaf_moves_ = legal_moves(leaf_.now);
  return Query{.game = &leaf_,
               .moves = leaf_moves_,
               .conditions = path_.size() % 2 == 0 ? root_.conditions : root_.conditions.for_opponent(),
               .cache = root_.cache};
}

void Mcts::expand(const Evaluation& evaluation) {
  path_.back()->child = static_cast<std::uint32_t>(nodes_.size());
  add_node(leaf_moves_, evaluation);
  back_up(evaluation.known_value());
}

void Mcts::back_up(float leaf_value) {
  float value = leaf_value;
  for (Edge* edge : std::views::reverse(path_)) {
    value = -value;
    edge->value += (value - edge->value) / static_cast<float>(++edge->visits);
  }
}

Mcts::Edge& Mcts::select(Node& node) {
  const float exploration = kCPuct * std::sqrt(static_cast<float>(node.visits));
  const auto puct = [exploration](const Edge& edge) {
    return edge.value + exploration * edge.prior / static_cast<float>(1 + edge.visits);
  };
  return *std::ranges::max_element(node.edges, {}, puct);
}

const Mcts::Edge& Mcts::most_visited(const Node& node) {
  return *std::ranges::max_element(node.edges, {},
                                   [](const Edge& edge) { return std::pair(edge.visits, edge.prior); });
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
                   edge.value, best.visits > 0 && edge.value < best.value - kClearlyWorse});
  return all;
}

std::vector<Move> Mcts::line_of(Move root_move) const {
  std::vector line{root_move};
  const Edge* edge = &*std::ranges::find(nodes_.front().edges, root_move, &Edge::move);
  while (edge->child != 0 && nodes_[edge->child].visits > 1) {
    edge = &most_visited(nodes_[edge->child]);
    line.push_back(edge->move);
  }
  return line;
}

}  // namespace plypipe::engine
