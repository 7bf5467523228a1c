#pragma once

#include <memory>
#include <vector>

#include "engine/engine.hpp"
#include "search/transposition.hpp"
#include "search/tree.hpp"
#include "value/quantised.hpp"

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

// Alpha-beta search on a value network. On one thread and without a time limit it repeats itself exactly.
class Search {
 public:
  static constexpr int kDefaultHashMegabytes = 16;

  explicit Search(const value::QuantisedNetwork& network);  // It must outlive the search.
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  ~Search();

  void set_hash(int megabytes) { table_.resize(megabytes); }
  // The threads search the same position and help each other only through the table.
  void set_threads(int threads);
  void set_margins(std::string_view changes);  // To the defaults. Throws Error.
  void forget();                               // Everything that earlier searches have taught.

  // The best `lines` moves, or all candidates if they are fewer, best first. They are reported as well,
  // after each iteration and at the end.
  std::vector<engine::SearchInfo> search(const engine::Request& request, int lines,
                                         engine::SearchControl& control);

 private:
  const value::QuantisedNetwork& network_;
  Margins margins_;
  TranspositionTable table_{kDefaultHashMegabytes};
  std::vector<std::unique_ptr<SearchTree>> trees_;  // One a thread.
};

}  // namespace plypipe::search
