#pragma once

#include <vector>

#include "search/tree.hpp"

namespace plypipe::search {

// One thread's iterative deepening: each search is a ply deeper than the last, whose results order it.
class Deepening {
 public:
  // Finds exact scores for the best `lines` of the candidates.
  Deepening(SearchTree& tree, const std::vector<Move>& candidates, int lines);

  bool deepen();  // Returns false if the tree was stopped before the iteration ended.

  int depth() const { return depth_; }  // Of the last whole iteration.
  // Best first, with the last whole iteration's scores or newer. Only if the first iteration was cut
  // short can a score be -kInfinite.
  const std::vector<RootMove>& best() const { return best_; }

 private:
  void search_line(std::size_t line);

  SearchTree& tree_;
  std::vector<RootMove> moves_, best_;
  int depth_ = 0;
};

}  // namespace plypipe::search
