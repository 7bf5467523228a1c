#pragma once

#include <span>
#include <vector>

namespace plypipe::policy {

// The moves of some positions that go on to the network's second round.
struct Shortlists {
  std::vector<std::size_t> moves;  // Among all moves of the observations; each list's best first.
  std::vector<std::size_t> sizes;  // Of each list.

  // Adds a list of at most `most` of the `count` moves from `first` on.
  void add(std::span<const float> logits, std::size_t first, std::size_t count, std::size_t most);
  // Takes from the last list the moves whose logit is more than `gap` below its best.
  void trim(std::span<const float> logits, float gap);
  void clear();
};

}  // namespace plypipe::policy
