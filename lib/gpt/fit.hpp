#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "nn/train_options.hpp"

namespace plypipe {

// A size that is left out is GptConfig's default, or that of the model to start from.
struct GptSize {
  std::optional<std::size_t> layers, width, heads, context;
};

struct GptFit {
  std::vector<std::string> paths;
  bool allow_truncated = false;
  std::string tokenizer_path;  // Empty to have the input or the first model decide.
  GptSize size;
  float dropout = 0;
  TrainOptions training;
  std::string folder;
};

// Trains a GPT-2 on the output of pgn2tokens, and saves it. Throws UsageError for an impossible size.
void fit_gpt(const GptFit& fit, const Log& log);

}  // namespace plypipe
