#pragma once

#include <vector>

#include "nn/embedding.hpp"
#include "nn/readout.hpp"
#include "policy/layers.hpp"
#include "policy/observations.hpp"
#include "policy/shortlists.hpp"

namespace plypipe::policy {

struct NetworkSize {
  static constexpr std::size_t kWidthStep = 32, kWidest = 1024, kMostLayers = 16;

  std::size_t width = 128;  // Of a move's state. The position's is twice as wide.
  std::size_t layers = 2;
  std::size_t shortlist = 8;
  std::size_t players = 0;
};

// Scores legal moves in two rounds; plypipe-policy-model(5) describes it. The first is so cheap that it can
// see every move. The second, which does nearly all the arithmetic, sees the first's shortlist.
class Network {
 public:
  // One thread's memory. Logits have an entry a move.
  struct Memory {
    std::vector<float> first_logits, logits;

    Scratch board, normed_board, context, moves, listed, normed_listed, d_listed;
    Shortlists shortlists;
    std::vector<float> corrections;
    FeedForward::Memory trunk;
    std::vector<std::pair<Comparison::Memory, FeedForward::Memory>> layers;
    Spare spare;
  };

  explicit Network(const NetworkSize& size);  // Its weights start as zeros.

  const NetworkSize& size() const { return size_; }
  Parameters& parameters() { return parameters_; }
  const Parameters& parameters() const { return parameters_; }

  Network with_players(std::size_t players) const;  // More of them; the new ones start as nobody.

  void forward(const Observations& seen, Memory& memory) const;
  // Follows `forward`, once the caller has replaced both rounds' logits with the gradients of their losses.
  void backward(const Observations& seen, Memory& memory, std::span<float> gradient) const;

 private:
  friend class RoundedNetwork;

  void first_round(const Observations& seen, Memory& memory) const;
  void second_round(Memory& memory) const;
  void second_round_backward(Memory& memory, std::span<float> gradient) const;
  void trunk_backward(const Observations& seen, Memory& memory, std::span<float> gradient) const;

  NetworkSize size_;
  Parameters parameters_;
  Embedding board_table_, move_table_;
  FeedForward trunk_;
  LayerNorm trunk_norm_;
  Linear to_context_;
  Readout first_readout_;
  std::vector<std::pair<Comparison, FeedForward>> layers_;
  LayerNorm last_norm_;
  Readout last_readout_;
};

}  // namespace plypipe::policy
