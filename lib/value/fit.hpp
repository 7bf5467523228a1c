#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "tensors/record.hpp"
#include "train/options.hpp"

namespace plypipe::value {

inline constexpr std::size_t kDefaultHidden = 256;

struct Fit {
  std::vector<std::string> paths;  // Of tensor streams; "-" is stdin.
  bool allow_truncated = false;
  std::optional<tensors::Label> label;  // Unless it is given, the streams' own.
  double blend = 0;
  std::optional<std::size_t> hidden;  // Unless it is given, that of the starting network, or the default.
  std::optional<int> architecture;    // Likewise; the default is 1.
  train::Options training;
  std::string model_path;
};

// Trains a value network and writes it. Throws Error.
void fit_value_network(const Fit& fit, const Log& log);

}  // namespace plypipe::value
