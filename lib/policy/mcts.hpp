#pragma once

#include <optional>
#include <span>
#include <vector>

#include "policy/features/state.hpp"
#include "policy/predictor.hpp"

namespace plypipe::policy {

// A best-first search (PUCT) in which the policy says where to look and the value network what is there.
// With only its root, it gives the policy's own probabilities.
class Mcts {
 public:
  struct RootMove {
    Move move;
    float share;   // Of the search's attention; they sum to 1.
    bool refuted;  // The search found it clearly worse than the first.
  };

  // Chooses among `candidates`, or all legal moves if there are none. The state has been probed.
  Mcts(Predictor& predictor, const State& root, const Conditions& conditions,
       std::span<const Move> candidates);

  void search(const engine::Limits& limits, std::chrono::steady_clock::time_point asked,
              engine::SearchControl& control);

  std::vector<RootMove> root_moves() const;  // Best first.
  engine::SearchInfo info(Move move) const;

 private:
  // Values run from -1 to 1, for the side that makes the move.
  struct Edge {
    Move move;
    float prior;
    float value;  // The probe's until the first visit, and then the mean of the visits.
    std::uint32_t visits = 0;
    std::uint32_t child = 0;  // 0 if there is none.
  };
  struct Node {
    PositionProbe turn;
    std::vector<Edge> edges;
    std::uint32_t visits = 1;
  };

  void add_node(const State& state);
  void visit();
  float leaf_value(State& state);
  static Edge& select(Node& node);
  static const Edge& most_visited(const Node& node);

  Predictor& predictor_;
  const State& root_;
  Conditions conditions_;
  std::vector<Node> nodes_;
  std::vector<Edge*> path_;
};

}  // namespace plypipe::policy
