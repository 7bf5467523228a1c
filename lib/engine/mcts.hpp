#pragma once

#include <span>
#include <vector>

#include "chess/movegen.hpp"
#include "engine/evaluator.hpp"
#include "engine/search.hpp"

namespace plypipe::engine {

// A best-first search (PUCT), in which a model's logits say where to look and its value what is there. It
// asks for one leaf at a time, and leaves the asking to its owner, so that many searches can share a batch.
class Mcts {
 public:
  struct RootMove {
    Move move;
    float share;   // Of the search's attention; they sum to 1.
    float value;   // For the side that makes it.
    bool refuted;  // The search found it clearly worse than the most visited.
  };

  // `root` must outlive the search. It chooses among `candidates`. Throws Error if the model has no value.
  Mcts(const Query& root, const Evaluation& evaluation, std::span<const Move> candidates);

  static std::uint64_t visit_limit(const Limits& limits);
  std::uint64_t visits() const { return nodes_.front().visits; }

  // Begins a visit. Unless the rules decide its leaf, it returns a query that `expand` must answer next.
  std::optional<Query> descend();
  void expand(const Evaluation& evaluation);

  std::vector<RootMove> root_moves() const;
  std::vector<Move> line_of(Move root_move) const;

 private:
  // Values run from -1 to 1, for the side that makes the move.
  struct Edge {
    Move move;
    float prior;
    float value;  // The model's first look until the first visit, and then the mean of the visits.
    std::uint32_t visits = 0;
    std::uint32_t child = 0;  // 0 if there is none.
  };
  struct Node {
    std::vector<Edge> edges;
    std::uint32_t visits = 1;
  };

  void add_node(std::span<const Move> moves, const Evaluation& evaluation);
  void back_up(float leaf_value);
  static Edge& select(Node& node);
  static const Edge& most_visited(const Node& node);

  const Query& root_;
  std::vector<Node> nodes_;
  std::vector<Edge*> path_;  // A node's edges stay in place when the vector of nodes grows.
  History leaf_;
  MoveList leaf_moves_;
};

}  // namespace plypipe::engine
