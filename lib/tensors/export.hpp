#pragma once

#include <string>

#include "formats/reader.hpp"
#include "tensors/formats.hpp"
#include "tensors/positions.hpp"
#include "tensors/record.hpp"
#include "tensors/samples.hpp"

namespace plypipe::tensors {

enum class TensorFormat { Compact, Npy, Bullet, Plain, Samples };

// Other trainers' text, which holds an eval and a result in place of a label.
constexpr bool is_trainer_text(TensorFormat format) {
  return format == TensorFormat::Bullet || format == TensorFormat::Plain;
}

struct Export {
  std::string path;  // Empty for stdout.
  TensorFormat format = TensorFormat::Compact;
  std::optional<Label> label;  // By default that of progress for games, and the eval for positions.

  double eval_scale = 1;
  DenseLayout layout;
  DropRules drop;
  Sampling sampling;    // With any fields, samples take the place of labelled positions.
  bool dedupe = false;  // Keep a position only the first time, over all games.
};

// Writes the position after each move of each game, or the sample before it, and tells the log what was left
// out and why.
void export_positions(const InputOptions& input, const Export& settings, const Log& log);

}  // namespace plypipe::tensors
