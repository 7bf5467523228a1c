#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "base/log.hpp"
#include "train/learner.hpp"
#include "train/options.hpp"
#include "train/spool.hpp"

namespace plypipe::train {

struct Outcome {
  std::uint64_t steps = 0;
  double samples = 0, seconds = 0;
  LossSums test;  // On held-out records; it has no samples if there are none.
  std::uint64_t data_hash = 0;
  Metadata options;  // The loop's and the learner's, to store with the model.
};

// The training loop of every trainer; plypipe-training(7) describes it. The learner's weights start as the
// caller left them. `save` writes the finished model, and only then is the checkpoint removed.
// Throws Error for empty data, for NaN, and for a checkpoint of another run. SIGINT, SIGTERM and SIGHUP
// write a checkpoint before they end the program.
Outcome run_training(Learner& learner, TrainingData& data, const Options& options, const Log& log,
                     const std::function<void(const Outcome&)>& save);

struct TrainLogRow {
  std::uint64_t step;
  double epoch, samples, seconds, learning_rate;
  LossSums train, test;
};

// Lines of the TSV log, with their endings. A mean of no samples is left empty.
std::string train_log_header(const Learner& learner);
std::string train_log_row(const Learner& learner, const TrainLogRow& row);

// The one line that a trainer ends with.
std::string train_summary(const Learner& learner, const Outcome& result);

}  // namespace plypipe::train
