#pragma once

#include <optional>
#include <string>

#include "train/optimiser.hpp"

namespace plypipe::train {

// What the training loop itself must remember to go on as if unbroken.
struct TrainHistory {
  double seconds = 0;
  double samples = 0;
  LossSums since_report;
  std::string log;                  // The TSV rows so far.
  std::vector<float> best_weights;  // Empty unless the run keeps them.
  double best_loss = 0;
};

// The file in which a run keeps its state. `identity` is all that a run must share with it to resume.
class Checkpoint {
 public:
  Checkpoint(std::string path, Metadata identity) : path_(std::move(path)), identity_(std::move(identity)) {}

  const std::string& path() const { return path_; }
  bool exists() const;
  void remove() const;

  void save(const nn::Parameters& parameters, const AdamWState& adamw, const TrainHistory& history) const;
  // If the file is of another run, it loads nothing and returns the differences.
  std::string load(nn::Parameters& parameters, AdamWState& adamw, TrainHistory& history) const;

 private:
  std::string differences_from(const Safetensors& file) const;

  std::string path_;
  Metadata identity_;
};

// Throws UsageError if another kind of file is at the path, which a run would replace and then remove.
void require_checkpoint_or_nothing(const std::string& path);

// Whether the run of a checkpoint used Muon. Nothing if there is none.
std::optional<bool> checkpoint_has_muon(const std::string& path);

}  // namespace plypipe::train
