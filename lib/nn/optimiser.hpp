#pragma once

#include <cstdint>
#include <vector>

#include "nn/batch_divider.hpp"
#include "nn/learner.hpp"
#include "nn/team.hpp"
#include "nn/train_options.hpp"

namespace plypipe {

// What AdamW remembers from step to step. The moments are laid out like the weights.
struct AdamWState {
  std::uint64_t steps = 0;
  Floats mean, variance;
};

// Takes AdamW steps on all threads. Each thread works out the gradient of its share of the batch, and the
// shares are added in a fixed order, so a step repeats exactly for a given number of threads.
class Optimiser {
 public:
  Optimiser(Learner& learner, const AdamWOptions& options, unsigned threads, Seed seed);

  // Returns the score before the step. If the loss or its gradient is not finite, throws Error and leaves
  // the weights as they were.
  Score step(Batch batch, double learning_rate);
  Score score(Batch batch) { return run(batch, false); }

  AdamWState& state() { return state_; }

 private:
  Score run(Batch batch, bool learns);
  Slot part_of_weights(unsigned thread) const;
  double gather_gradients();  // Into the first; returns the norm.
  void update(double gradient_scale, double learning_rate);

  struct Worker {
    Floats gradient;
    Score score;
    double squares = 0;
  };

  Learner& learner_;
  Parameters& parameters_;
  AdamWOptions options_;
  Seed seed_;
  AdamWState state_;
  std::vector<Worker> workers_;
  BatchDivider divider_;
  Team team_;
};

}  // namespace plypipe
