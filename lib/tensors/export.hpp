#pragma once

#include <string>

#include "base/random.hpp"
#include "base/range.hpp"
#include "formats/reader.hpp"
#include "games/moves.hpp"
#include "tensors/formats.hpp"
#include "tensors/positions.hpp"
#include "tensors/record.hpp"
#include "tensors/samples.hpp"

namespace plypipe::tensors {

enum class TensorFormat { Compact, Npy, Bullet, Plain, Viriformat, Samples };

// Those hold an eval and a result in place of a label.
constexpr bool is_for_other_trainers(TensorFormat format) {
  return format == TensorFormat::Bullet || format == TensorFormat::Plain ||
         format == TensorFormat::Viriformat;
}

struct Export {
  std::string path;  // Empty for stdout.
  TensorFormat format = TensorFormat::Compact;
  std::optional<Label> label;  // By default that of progress for games, and the eval for positions.

  double eval_scale = 1;
  DenseLayout layout;
  DropRules drop;
  bool dedupe = false;  // Keep a position only the first time, over all games.
};

// Which samples are written, and in what order.
struct Sampling {
  MoveSelection moves;
  std::size_t per_game = 0;  // The most, or 0 for all.
  Shard portion;             // Of the samples that are left. The sizes of portions differ by one at most.
  std::size_t shuffle = 0;   // Samples in the buffer.
  Seed seed{1};
};

// These write the position after each move of each game, or the sample before it, and tell the log what was
// left out and why.
void export_positions(const InputOptions& input, const Export& settings, const Log& log);
void export_samples(const InputOptions& input, const Export& settings, const SampleEncoder& encoder,
                    const Sampling& sampling, const Log& log);

// What the two share. Under `strict`, games that give no position at all are an Error.
void begin_npy(Output& out, std::string_view fields);
void report_written(std::uint64_t positions, std::uint64_t games, const std::string& left_out, bool strict,
                    const Log& log);

}  // namespace plypipe::tensors
