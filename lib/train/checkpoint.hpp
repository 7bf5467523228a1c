#pragma once

#include <optional>
#include <string>

#include "base/log.hpp"
#include "train/optimiser.hpp"

namespace plypipe::train {

// What the training loop itself must remember to go on as if unbroken.
struct TrainHistory {
  double seconds = 0;
  double samples = 0;
  LossSums since_report;
  std::string log;  // The TSV rows so far.
  // The weights to end with, unless it is empty: those of the best loss, or the mean of so many steps.
  std::vector<float> final_weights;
  double best_loss = 0;
  std::int64_t steps_averaged = 0;
};

// The file in which a run keeps its state. `identity` is all that a run must share with it to resume.
class Checkpoint {
 public:
  Checkpoint(std::string path, Metadata identity) : path_(std::move(path)), identity_(std::move(identity)) {}

  const std::string& path() const { return path_; }
  void remove() const;  // Unless another run has written it.

  void save(const nn::Parameters& parameters, const AdamWState& adamw, const TrainHistory& history) const;
  // Goes on from the file, and returns true, if it is of this run. Throws Error if it is of another, unless
  // `resume` lets this one start afresh.
  bool load(nn::Parameters& parameters, AdamWState& adamw, TrainHistory& history, Resume resume,
            const Log& log) const;

 private:
  std::string differences_from(const Metadata& stored) const;

  std::string path_;
  Metadata identity_;
};

// Throws UsageError if another kind of file is at the path, which a run would replace and then remove.
void require_checkpoint_or_nothing(const std::string& path);

// The identity of the run whose checkpoint is at the path; empty if there is none. Throws Error for a damaged
// one, unless `resume` lets the run start afresh.
Metadata interrupted_run(const std::string& path, Resume resume);

}  // namespace plypipe::train
