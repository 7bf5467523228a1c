#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/parallel.hpp"
#include "train/adamw.hpp"
#include "train/learner.hpp"
#include "train/options.hpp"

namespace plypipe::train {

// Divides batches among threads, evenly by bytes, which stand in for the work that a record takes.
class BatchDivider {
 public:
  explicit BatchDivider(unsigned threads) : shares_(threads), piles_(threads) {}

  // A share a thread, valid while the batch is and until the next call. Some may be empty.
  const std::vector<RecordBatch>& divide(RecordBatch batch);

 private:
  struct Pile {
    std::vector<std::string_view> records;
    std::size_t bytes = 0;
  };

  void deal_longest_first(RecordBatch batch);

  std::vector<RecordBatch> shares_;
  std::vector<Pile> piles_;
  std::vector<std::size_t> by_length_;
};

// What AdamW remembers from step to step. The moments are laid out like the weights, and then come those of
// the groups of shared rows. Muon keeps its momentum in place of the mean.
struct AdamWState {
  std::uint64_t steps = 0;
  nn::Floats mean, variance;
};

// Takes AdamW or Muon steps on all threads. Each thread works out the gradient of its share of the batch, and
// the shares are added in a fixed order, so a step repeats exactly for a given number of threads.
class Optimiser {
 public:
  Optimiser(Learner& learner, const AdamWOptions& options, unsigned threads, Seed seed);

  // Returns the score before the step. If the loss or its gradient is not finite, throws Error and leaves
  // the weights as they were.
  LossSums step(RecordBatch batch, double learning_rate);
  LossSums score(RecordBatch batch) { return run(batch, false); }

  AdamWState& state() { return state_; }

 private:
  LossSums run(RecordBatch batch, bool learns);
  nn::Slot part_of(nn::Slot tensor, unsigned thread) const;
  double gather_gradients();  // Into the first; returns the norm.
  void update(double gradient_scale, double learning_rate);
  bool takes_muon(const nn::Parameter& tensor) const;
  void muon_update(const nn::Parameter& tensor, const AdamWStep& step, double learning_rate);
  void step_groups(const AdamWStep& step, unsigned thread);
  void move_shared_rows(unsigned thread);

  struct alignas(nn::kCacheLine) Worker {
    nn::Floats gradient;
    LossSums score;
    double squares = 0;
  };

  Learner& learner_;
  nn::Parameters& parameters_;
  AdamWOptions options_;
  Seed seed_;
  AdamWState state_;
  std::vector<SharedRows> shared_;
  nn::Floats group_gradients_, group_steps_;
  std::vector<Worker> workers_;
  BatchDivider divider_;
  ThreadPool pool_;
};

}  // namespace plypipe::train
