#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "nn/parameters.hpp"

namespace plypipe::train {

// Records as they were given to TrainingData, at any alignment: read them with `load` or memcpy.
using RecordBatch = std::span<const std::string_view>;

// Sums over samples, not means. A record may hold many samples, as a game holds moves.
struct LossSums {
  double samples = 0;
  double loss = 0;
  std::array<double, 4> metrics{};  // As Learner::metric_names names them.

  LossSums& operator+=(const LossSums& other) {
    samples += other.samples;
    loss += other.loss;
    for (std::size_t i = 0; i < metrics.size(); ++i) metrics[i] += other.metrics[i];
    return *this;
  }
  double mean_loss() const { return loss / samples; }
  double mean_metric(std::size_t i) const { return metrics[i] / samples; }
};

// One thread's turn at its share of a batch.
struct Pass {
  unsigned thread = 0;        // Below the number of threads; the index of its scratch memory.
  std::span<float> gradient;  // This thread's own, laid out like the weights. Empty when only scoring.
  Random random{Seed{}};      // For dropout and the like: the same again after a resume.

  ThreadPool* team = nullptr;  // For a learner that divides its weights; null on one thread.

  bool learns() const { return !gradient.empty(); }
};

using Orthogonalise = void (*)(nn::Matrix);

// A table whose rows learn together. Each group of rows takes an AdamW step of its own by their summed
// gradient, and all its rows move by that, just as if they were sums with a part in common.
struct SharedRows {
  nn::Slot table;
  std::size_t width;
  std::vector<std::vector<std::uint32_t>> groups;
};

// A model as the training loop sees it.
class Learner {
 public:
  virtual ~Learner() = default;

  virtual nn::Parameters& parameters() = 0;

  // Scores records, of which there is at least one. If the pass learns, also adds the gradient of the
  // summed loss to `pass.gradient`. Runs on all threads at once, while the weights stand still.
  virtual LossSums run(RecordBatch records, Pass pass) = 0;

  // If so, every thread is given all the records and one gradient, and works on its own part of each tensor.
  // That suits a model whose weights would take longer to pass between cores than to use.
  virtual bool divides_weights() const { return false; }

  // Muon's step, from a learner that has matrices for it. It comes from here so that others need no oneDNN.
  virtual Orthogonalise orthogonaliser() const { return nullptr; }
  virtual std::vector<SharedRows> shared_rows() const { return {}; }

  virtual std::string sample_name() const = 0;                          // A plural, such as "positions".
  virtual std::vector<std::string> metric_names() const { return {}; }  // Logged as test_NAME.
  // The model's own options, named as on the command line. A resumed run must have the same.
  virtual Metadata settings() const { return {}; }
};

}  // namespace plypipe::train
