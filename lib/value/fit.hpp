#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "nn/train_options.hpp"
#include "tensors/label.hpp"

namespace plypipe {

inline constexpr std::size_t kDefaultHidden = 256;

struct ValueFit {
  std::vector<std::string> paths;  // Of tensor streams; "-" is stdin.
  bool allow_truncated = false;
  std::optional<Label> label;  // Unless it is given, the streams' own.
  double blend = 0;
  std::optional<std::size_t> hidden;  // Unless it is given, that of the starting network, or the default.
  TrainOptions training;
  std::string model_path;
};

// Trains a value network and writes it. Throws Error.
void fit_value_network(const ValueFit& fit, const Log& log);

}  // namespace plypipe
