#pragma once

#include <optional>
#include <span>
#include <vector>

#include "io/model_file.hpp"
#include "nn/linear.hpp"
#include "nn/quantised/arithmetic.hpp"
#include "nn/readout.hpp"
#include "nn/set_attention.hpp"
#include "nn/transformer.hpp"
#include "policy/features/feature_set.hpp"

namespace plypipe::policy {

// The moves of some positions that go on to the network's second round.
struct Shortlists {
  std::vector<std::size_t> moves;  // Among all moves of the batch; each list's best first.
  std::vector<std::size_t> sizes;  // Of each list.
  nn::EmbeddingBags features;      // From version 2, a bag for each of the moves.

  // Adds a list of at most `most` of the `count` moves from `first` on.
  void add(std::span<const float> logits, std::size_t first, std::size_t count, std::size_t most);
  // Takes from the last list the moves whose logit is more than `gap` below its best.
  void trim(std::span<const float> logits, float gap);
  void clear();
};

struct NetworkSize {
  static constexpr std::size_t kWidthStep = 32, kWidest = 1024, kMostLayers = 16;

  std::size_t width = 128;  // Of a move's state. The position's is twice as wide.
  std::size_t layers = 2;
  std::size_t shortlist = 8;
  std::size_t players = 0;
  int version = kPolicyKind.version;

  std::size_t board_rows() const { return feature_set(version).board_rows + condition_rows(players); }
};

// Scores legal moves in two rounds; plypipe-models(5) describes it. The first is so cheap that it can
// see every move. The second, which does nearly all the arithmetic, sees the first's shortlist.
class Network {
 public:
  // One thread's memory. Logits have an entry a move.
  struct Memory {
    std::vector<float> first_logits, logits;
    nn::Scratch conduct;  // From version 2, a row of Conduct::kLogits for each position.

    nn::Scratch board, normed_board, context, moves, listed, normed_listed, d_listed, leaders;
    Shortlists shortlists;
    std::vector<float> corrections;
    nn::FeedForward::Activations trunk;
    std::vector<nn::Block<nn::SetAttention>::Activations> layers;
    nn::Matrix trunk_out, layers_out;
    nn::BackwardScratch scratch;
  };

  explicit Network(const NetworkSize& size);  // Its weights start as zeros.

  const NetworkSize& size() const { return size_; }
  nn::Parameters& parameters() { return parameters_; }
  const nn::Parameters& parameters() const { return parameters_; }

  Network with_players(std::size_t players) const;  // More of them; the new ones start as nobody.
  // Takes the weights of a network of this width and of any version. `players` has, for each of this one's,
  // the same person's number in the other.
  void take_weights(const Network& other, std::span<const std::optional<std::size_t>> players);

  const FeatureSet& features() const { return feature_set(size_.version); }
  // Whether it reads clocks and the opponent, and tells conduct. Version 1 does not.
  bool has_conduct() const { return v2_.has_value(); }

  // The logits of a position do not depend on the other positions. Hopeless moves are dropped from the
  // shortlists, except by version 1 in floats.
  template <class Arithmetic>
  void forward(Arithmetic& math, FeatureBatch& batch, Memory& memory) const;
  void forward(FeatureBatch& batch, Memory& memory) const;  // In floats.
  // Follows that, once the caller has replaced both rounds' logits, and those of conduct, with the gradients
  // of their losses.
  void backward(const FeatureBatch& batch, Memory& memory, std::span<float> gradient) const;

 private:
  template <class Arithmetic>
  void first_round(Arithmetic& math, FeatureBatch& batch, std::size_t position, Memory& memory) const;
  template <class Arithmetic>
  void second_round(Arithmetic& math, std::size_t end, Memory& memory) const;
  void second_round_backward(Memory& memory, std::span<float> gradient) const;
  void trunk_backward(const FeatureBatch& batch, Memory& memory, std::span<float> gradient) const;

  NetworkSize size_;
  nn::Parameters parameters_;
  nn::Embedding board_table_, move_table_;
  nn::FeedForward trunk_;
  nn::LayerNorm trunk_norm_;
  nn::Linear to_context_;
  nn::Readout first_readout_;
  std::vector<nn::Block<nn::SetAttention>> layers_;
  nn::LayerNorm last_norm_;
  nn::Readout last_readout_;

  struct Version2 {
    nn::Embedding situation_table, shortlist_table;
    nn::Linear to_conduct;  // Reads the state of each shortlist's first move.
  };
  std::optional<Version2> v2_;
};

}  // namespace plypipe::policy
