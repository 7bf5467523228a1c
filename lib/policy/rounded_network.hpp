#pragma once

#include "nn/rounded_table.hpp"
#include "policy/network.hpp"

namespace plypipe::policy {

// A trained Network for prediction, on one thread. Its tables and products are in integers, and it keeps
// nothing for a backward pass, so its states stay in the cache. It drops hopeless moves from the shortlists.
// The network must outlive it, unchanged.
class RoundedNetwork {
 public:
  explicit RoundedNetwork(const Network& network);

  // An entry a move, valid until the next call. A position's do not depend on the other positions.
  std::span<float> logits(const Observations& seen);

 private:
  void trunk(const Observations& seen);
  void first_round(const Observations& seen, std::size_t position);
  void second_round();

  const Network& network_;
  std::span<const float> weights_ = network_.parameters_.values();
  RoundedTable board_table_, move_table_;
  FeedForward::Rounded trunk_;
  RoundedLinear to_context_;
  std::vector<std::pair<Comparison::Rounded, FeedForward::Rounded>> layers_;

  Scratch board_, context_, moves_, listed_;
  Passing passing_;
  Shortlists shortlists_;
  std::vector<float> logits_, corrections_;
};

}  // namespace plypipe::policy
