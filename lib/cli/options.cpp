#include "cli/options.hpp"

#include <fmt/format.h>

#include <limits>
#include <memory>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "formats/fields.hpp"
#include "formats/languages.hpp"
#include "formats/openings.hpp"
#include "io/file.hpp"
#include "io/output.hpp"
#include "io/path.hpp"
#include "train/checkpoint.hpp"

namespace plypipe::cli {
namespace {

constexpr std::uint64_t kLargest = std::numeric_limits<std::uint64_t>::max();

void add_core_count(Command& command, std::string_view name, unsigned& count, const std::string& help) {
  count = usable_cores();
  command.custom(
      name, "N", [&count](auto text) { count = number_in_range(text, 1U, 1024U); },
      help + " (default: the usable cores)");
}

void add_length(Command& command, train::Length& length) {
  const auto given = std::make_shared<train::Length>();
  const auto add = [&]<class T>(std::string_view name, std::optional<T> train::Length::* limit, T least,
                                T most, std::string help) {
    if (length.*limit) help += fmt::format(" (default: {})", *(length.*limit));
    const auto read = [=, &length](std::string_view text) {
      (*given).*limit = number_in_range(text, least, most);
      length = *given;
    };
    command.custom(name, "N", read, help);
  };
  add("steps", &train::Length::steps, std::uint64_t{1}, std::uint64_t{1'000'000'000'000},
      "stop after N batches");
  add("epochs", &train::Length::epochs, 1e-6, 1e6, "stop after N passes over the data");
  add("minutes", &train::Length::minutes, 1e-4, 1e6, "stop after N minutes of training");
}

void add_optimiser(Command& command, train::Options& options) {
  command.number("learning-rate", "X", options.adamw.learning_rate, 0, 1e9, "AdamW's rate at its peak");
  command.choice("schedule", options.schedule,
                 {{"cosine", train::Schedule::Cosine},
                  {"linear", train::Schedule::Linear},
                  {"constant", train::Schedule::Constant}},
                 "how the rate falls after the warm-up");
  command.number("warmup", "SHARE", options.warmup, 0, 1, "share of the run in which the rate climbs");
  command.number("average", "SHARE", options.average, 0, 1,
                 "end with the mean of the weights over this last share of the run");
  command.number("weight-decay", "X", options.adamw.weight_decay, 0, 100, "AdamW's weight decay");
  command.number("clip", "X", options.adamw.clip, 0, 1e9, "largest norm of the gradient; 0 for no limit");
}

}  // namespace

void add_output(Command& command, std::string& path) {
  command.output(
      "FILE", path,
      "write to FILE, which appears only when whole; its name may choose the format and compression");
}

void add_table_output(Command& command, std::string& path) {
  add_output(command, path);
  command.writes({"tsv", "parquet"});
}

void add_threads(Command& command, unsigned& threads) {
  add_core_count(command, "threads", threads, "threads to work with");
}

void add_jobs(Command& command, unsigned& jobs) {
  add_core_count(command, "jobs", jobs, "games to work on at once");
}

void add_seed(Command& command, Seed& seed) {
  command.custom(
      "seed", "N", [&seed](auto text) { seed = Seed{number_in_range<std::uint64_t>(text, 0, kLargest)}; },
      "seed of all that is random (default: " + std::to_string(static_cast<std::uint64_t>(seed)) + ")");
}

Shard parse_shard(std::string_view text) {
  const auto parts = split(text, '/');
  if (parts.size() != 2) throw UsageError(excerpt(text) + " is not of the form I/N");
  const auto count = number_in_range<std::uint64_t>(parts[1], 1, 1'000'000'000);
  return {number_in_range<std::uint64_t>(parts[0], 1, count), count};
}

void add_shard(Command& command, Shard& shard) {
  command.custom(
      "shard", "I/N", [&shard](auto text) { shard = parse_shard(text); }, "only part I of N, with I from 1");
}

void add_part(Command& command, Shard& part) {
  command.custom(
      "part", "I/N", [&part](auto text) { part = parse_shard(text); },
      "read only the I-th of N equal stretches of the files");
}

void add_resume(Command& command, Resume& resume) {
  command.repeated(
      "resume", "", [&resume](auto) { resume = std::max(resume, Resume::Yes); },
      "insist that the run can be resumed, as it is wherever -o names a file");
  command.repeated(
      "resume-if-same", "", [&resume](auto) { resume = Resume::IfSame; },
      "start afresh, and do not refuse, if an interrupted run had other settings or data");
}

void add_move_selection(Command& command, MoveSelection& selection) {
  command.number("from-ply", "N", selection.from_ply, 1, 65535, "use the moves from this ply on");
  command.number("min-clock", "SECONDS", selection.min_clock, 0, 1e6,
                 "leave out moves made with less time on the clock");
}

void add_drop_rules(Command& command, tensors::DropRules& rules) {
  command.number("drop-early", "N", rules.early_plies, 0, 1'000'000, "drop each game's first N positions");
  command.flag("drop-checks", rules.checks, "drop positions in check");
  command.flag("drop-captures", rules.captures, "drop positions whose next move captures or promotes");
  command.flag("drop-hanging", rules.hanging, "drop positions where an exchange wins the mover material");
  command.flag("drop-repeats", rules.repeats, "drop positions that occurred before in their game");
}

void add_opening_names(Command& command, std::string& path) {
  const auto use_debians = [&path](auto) {
    if (path.empty()) path = OpeningNames::kUsualPath;
  };
  command.repeated("name-openings", "", use_debians,
                   "fill in a missing ECO code and opening name from the moves");
  command.text("openings", "FILE", path, "the same, by the named lines in FILE");
}

void add_game_format(Command& command, GameFormat& format) {
  command.choice("to", format,
                 {{"jsonl", GameFormat::Jsonl}, {"pgn", GameFormat::Pgn}, {"csv", GameFormat::Csv}},
                 "format of the games written");
  command.rewrites({Command::kOperands});
}

void add_game_input(Command& command, InputOptions& input) {
  command.files(input.paths);
  const auto choose_field = [&input](std::string_view text) {
    const auto [name, column] = parse_assignment(text);
    input.fields.emplace_back(name, column);
    FieldNames{input.fields};  // Refuses an unknown name.
  };
  command.repeated("field", "NAME=COLUMN", choose_field,
                   "take a field from this column or key; may be repeated");
  std::vector<std::pair<std::string_view, std::string>> languages;
  languages.reserve(kLanguageNames.size());
  for (const std::string_view name : kLanguageNames) languages.emplace_back(name, name);
  command.choice("language", input.language, languages,
                 "of the piece letters, which each game usually shows");
  command.flag("strict", input.strict, "stop at the first bad game, with exit status 1");
  command.side_output("rejects", input.rejects, "keep the text of skipped games in FILE");
  command.flag("allow-truncated", input.allow_truncated, "accept input that is cut off");
}

Range parse_range(std::string_view text, Range limits) {
  const auto ends = split(text, ':');
  if (ends.size() != 2) throw UsageError(excerpt(text) + " is not of the form LO:HI");
  Range range = limits;
  if (!ends[0].empty()) range.least = number_in_range(ends[0], limits.least, limits.most);
  if (!ends[1].empty()) range.most = number_in_range(ends[1], range.least, limits.most);
  return range;
}

std::pair<std::string_view, std::string_view> parse_assignment(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || trim(text.substr(0, equals)).empty())
    throw UsageError(excerpt(text) + " is not of the form NAME=VALUE");
  return {trim(text.substr(0, equals)), trim(text.substr(equals + 1))};
}

void add_train_options(Command& command, train::Options& options, std::string_view records) {
  add_length(command, options.length);
  command.number("batch", "N", options.batch, 1, 1 << 20, fmt::format("{} a step", records));
  add_optimiser(command, options);
  command.number("test-share", "SHARE", options.test_share, 0, 1, "share of the games to hold out");
  command.text("init", "MODEL", options.init_path, "start from this model");
  command.writes({"safetensors"});
  command.rewrites({"init", "warm-start"});
  command.side_output("log", options.log_path, "keep a TSV log of the losses in FILE");
  command.side_output("checkpoint", options.checkpoint_path,
                      "where to keep the state of the run (default: the output's name plus .checkpoint)");
  command.number("checkpoint-every", "SECONDS", options.checkpoint_seconds, 0, 1e9,
                 "time between checkpoints");
  add_resume(command, options.resume);
  command.number("memory", "MIB", options.memory_mib, 1, 3072,
                 "memory for shuffling; more data waits on disk");
  add_threads(command, options.threads);
  add_seed(command, options.seed);
}

void add_move_model_options(Command& command, train::Options& options) {
  command.choice("optimiser", options.adamw.muon, {{"muon", true}, {"adamw", false}},
                 "what trains the matrices of the layers");
  command.choice("precision", options.precision,
                 {{"float", nn::Precision::Float}, {"bf16", nn::Precision::Bfloat16}},
                 "of the layers' products (default: bf16 if the CPU has it)");
}

void finish_train_options(Command& command, train::Options& options, const std::string& model_path) {
  if (options.test_share == 1) throw UsageError("--test-share: 1 leaves nothing to train on");
  if (!options.log_path.empty() && is_stdout(options.log_path) && is_stdout(model_path))
    throw UsageError("--log and the output must differ");
  std::string& checkpoint = options.checkpoint_path;
  if (checkpoint == "-" || descriptor_named(checkpoint))
    throw UsageError("--checkpoint takes a file, not a stream");
  if (checkpoint.empty() && (can_have_journal(model_path) || is_folder(model_path))) {
    checkpoint = model_path + ".checkpoint";
    command.paths().add(PathRoles::Role::SideOutput, "the checkpoint", checkpoint);
  }
  if (options.resume != Resume::No && checkpoint.empty())
    throw UsageError("--resume needs -o or --checkpoint");
  if (!checkpoint.empty()) train::require_checkpoint_or_nothing(checkpoint);
  options.interrupted = train::interrupted_run(checkpoint, options.resume);
  if (options.adamw.muon && !options.interrupted.empty() && !command.given("optimiser"))
    options.adamw.muon = options.interrupted["optimiser"] == "muon";
}

}  // namespace plypipe::cli
