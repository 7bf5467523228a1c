#pragma once

#include <optional>
#include <string>

#include "base/log.hpp"
#include "io/input.hpp"
#include "train/options.hpp"

namespace plypipe::puzzles {

struct Fit {
  static constexpr std::size_t kDefaultWidth = 64;

  train::Options training;
  InputOptions input;
  int most_deviation = 90;
  std::optional<std::size_t> width;
  float dropout = 0.1F;
  std::string model_path;
};

// Trains a rater on rated puzzles, and writes it. Throws Error.
void fit_rater(const Fit& fit, const Log& log);

}  // namespace plypipe::puzzles
