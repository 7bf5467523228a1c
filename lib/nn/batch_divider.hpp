#pragma once

#include <string_view>
#include <vector>

#include "nn/learner.hpp"

namespace plypipe {

// Divides batches among threads, evenly by bytes, which stand in for the work that a record takes.
class BatchDivider {
 public:
  explicit BatchDivider(unsigned threads) : shares_(threads), piles_(threads) {}

  // A share a thread, valid while the batch is and until the next call. Some may be empty.
  const std::vector<Batch>& divide(Batch batch);

 private:
  struct Pile {
    std::vector<std::string_view> records;
    std::size_t bytes = 0;
  };

  void deal_longest_first(Batch batch);

  std::vector<Batch> shares_;
  std::vector<Pile> piles_;
  std::vector<std::size_t> by_length_;
};

}  // namespace plypipe
