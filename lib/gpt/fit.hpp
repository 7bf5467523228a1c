#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "io/input.hpp"
#include "train/options.hpp"

namespace plypipe::gpt {

// A size that is left out is Config's default, or that of the model to start from.
struct Size {
  std::optional<std::size_t> layers, width, heads, context;
};

struct Fit {
  InputOptions input;
  bool reads_games = false;         // In place of tokens.
  std::vector<std::string> player;  // The spellings of one name. Empty to learn from everyone.
  std::string tokenizer_path;       // Empty to have the input or the first model decide.
  Size size;
  float dropout = 0;
  train::Options training;
  std::string folder;
};

// Trains a GPT-2 on the output of pgn2tokens, and saves it. Throws UsageError for an impossible size.
void fit_gpt(const Fit& fit, const Log& log);

}  // namespace plypipe::gpt
