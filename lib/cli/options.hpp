#pragma once

#include <string>
#include <string_view>

#include "base/random.hpp"
#include "base/range.hpp"
#include "cli/command.hpp"
#include "formats/reader.hpp"
#include "formats/writer.hpp"
#include "games/moves.hpp"
#include "io/journal.hpp"
#include "tensors/positions.hpp"
#include "train/options.hpp"

namespace plypipe::cli {

// The options that mean the same in every tool that has them.

void add_output(Command& command, std::string& path);        // -o, --output
void add_table_output(Command& command, std::string& path);  // The same, for a tool that writes one table.
void add_threads(Command& command, unsigned& threads);       // Also sets the default: the usable cores.
void add_jobs(Command& command, unsigned& jobs);             // Likewise.
void add_seed(Command& command, Seed& seed);
Shard parse_shard(std::string_view text);  // "I/N". Throws UsageError.
void add_shard(Command& command, Shard& shard);
void add_part(Command& command, Shard& part);
void add_resume(Command& command, Resume& resume);                    // And --resume-if-same.
void add_move_selection(Command& command, MoveSelection& selection);  // --from-ply and --min-clock
void add_drop_rules(Command& command, tensors::DropRules& rules);     // --drop-checks and its like
// --name-openings and --openings. The path stays empty unless one of them is given.
void add_opening_names(Command& command, std::string& path);
// --to. It also lets the output replace an operand; see Command::rewrites.
void add_game_format(Command& command, GameFormat& format);

// The operands, --field, --language, --strict, --rejects and --allow-truncated. Most tools want add_threads
// as well.
void add_game_input(Command& command, InputOptions& input);

// Reads "LO:HI" within `limits`, which also stand in for an end that is left out. Throws UsageError.
Range parse_range(std::string_view text, Range limits);

// Reads "NAME=VALUE", and trims both. Throws UsageError.
std::pair<std::string_view, std::string_view> parse_assignment(std::string_view text);

// The options of plypipe-training(7), with --threads and --seed. `options` holds the tool's defaults, a
// length among them, which any of --steps, --epochs and --minutes replaces. `records` is what a batch is
// counted in, such as "positions".
void add_train_options(Command& command, train::Options& options, std::string_view records);

void add_move_model_options(Command& command, train::Options& options);  // The optimiser and the precision.

// Call after parsing, with the value of -o: the checkpoint goes beside it unless --checkpoint says where.
// Throws UsageError for what would otherwise fail only after the training.
void finish_train_options(Command& command, train::Options& options, const std::string& model_path);

}  // namespace plypipe::cli
