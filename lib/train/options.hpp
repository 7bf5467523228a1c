#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/random.hpp"
#include "io/journal.hpp"
#include "io/safetensors.hpp"
#include "nn/layer_product.hpp"

namespace plypipe::train {

// How the learning rate goes on after the warm-up. The first two end at 0.
enum class Schedule { Cosine, Linear, Constant };

struct AdamWOptions {
  double learning_rate = 1e-3;  // At the schedule's peak.
  double weight_decay = 0.01;
  double clip = 0;  // The largest norm of a step's mean gradient; 0 for no limit.
  double beta1 = 0.9, beta2 = 0.999, epsilon = 1e-8;
  bool muon = false;  // For the matrices of products, at the same rate and decay.
};

// Training ends at the first limit that it reaches. At least one is set.
struct Length {
  std::optional<std::uint64_t> steps;
  std::optional<double> epochs, minutes;
};

struct Options {
  Length length;
  std::size_t batch = 256;  // Records a step.
  AdamWOptions adamw;
  Schedule schedule = Schedule::Cosine;
  double warmup = 0.02;                    // The share of the run in which the learning rate climbs.
  double average = 0;                      // The last share of the run, whose mean weights are the result.
  std::optional<nn::Precision> precision;  // If not given, the fastest. A resumed run may have another.

  double test_share = 0.05;
  bool keeps_best = false;  // End with the weights that did best on the held-out records, not with the last.
  std::size_t memory_mib = 512;  // For records being shuffled.
  Seed seed{1};
  unsigned threads = 1;

  std::string init_path;        // The trainer loads it, as only it knows the kind of model.
  std::string log_path;         // Empty for no log.
  std::string checkpoint_path;  // Empty for no checkpoints.
  double checkpoint_seconds = 60;
  Resume resume = Resume::No;
  Metadata interrupted;  // The settings of the run whose checkpoint is there, if one is.
};

// The options that shape the result, named as on the command line, for a model's metadata.
Metadata describe(const Options& options);

// The learning rate when `share_done` of the run, from 0 to 1, has passed.
double scheduled_rate(const Options& options, double share_done);

}  // namespace plypipe::train
