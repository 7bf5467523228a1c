#pragma once

#include <string>

#include "nn/optimiser.hpp"

namespace plypipe {

// What the training loop itself must remember to go on as if unbroken.
struct TrainHistory {
  double seconds = 0;
  double samples = 0;
  Score since_report;
  std::string log;  // The TSV rows so far.
};

// The file in which a run keeps its state. `identity` is all that a run must share with it to resume.
class Checkpoint {
 public:
  Checkpoint(std::string path, Metadata identity) : path_(std::move(path)), identity_(std::move(identity)) {}

  const std::string& path() const { return path_; }
  bool exists() const;
  void remove() const;

  void save(const Parameters& parameters, const AdamWState& adamw, const TrainHistory& history) const;
  // Throws Error, naming the difference, if the file is of another run.
  void load(Parameters& parameters, AdamWState& adamw, TrainHistory& history) const;

 private:
  void require_same_run(const Safetensors& file) const;

  std::string path_;
  Metadata identity_;
};

}  // namespace plypipe
