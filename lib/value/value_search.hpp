#pragma once

#include <memory>
#include <vector>

#include "uci/served_engine.hpp"
#include "value/integer_network.hpp"
#include "value/transposition.hpp"

namespace plypipe {

namespace search {
class SearchTree;
}

// Alpha-beta search on a value network. On one thread and without a time limit it repeats itself exactly.
class ValueSearch {
 public:
  static constexpr int kDefaultHashMegabytes = 16;

  explicit ValueSearch(const ValueNetwork& network);
  ValueSearch(const ValueSearch&) = delete;
  ValueSearch& operator=(const ValueSearch&) = delete;
  ~ValueSearch();

  void set_hash(int megabytes) { table_.resize(megabytes); }
  // The threads search the same position and help each other only through the table.
  void set_threads(int threads);
  void forget();  // Everything that earlier searches have taught.

  // The best `lines` moves, or all candidates if they are fewer, best first. They are reported as well,
  // after each iteration and at the end.
  std::vector<Thought> search(const MoveRequest& request, int lines, ThinkingLink& link);

 private:
  IntegerNetwork network_;
  search::TranspositionTable table_{kDefaultHashMegabytes};
  std::vector<std::unique_ptr<search::SearchTree>> trees_;  // One a thread.
};

}  // namespace plypipe
