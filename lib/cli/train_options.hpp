#pragma once

#include <string>
#include <string_view>

#include "cli/command.hpp"
#include "train/options.hpp"

namespace plypipe::cli {

// The options of plypipe-training(7), with --threads and --seed. `options` holds the tool's defaults, a
// length among them, which any of --steps, --epochs and --minutes replaces. `records` is what a batch is
// counted in, such as "positions".
void add_train_options(Command& command, train::Options& options, std::string_view records);

// Call after parsing, with the value of -o: the checkpoint goes beside it unless --checkpoint says where.
// Throws UsageError for what would otherwise fail only after the training.
void finish_train_options(train::Options& options, const std::string& model_path);

}  // namespace plypipe::cli
