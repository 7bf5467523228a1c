#include "cli/train_options.hpp"

#include <fmt/core.h>

#include <memory>

#include "cli/options.hpp"
#include "io/output.hpp"

namespace plypipe::cli {
namespace {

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
  command.number("weight-decay", "X", options.adamw.weight_decay, 0, 100, "AdamW's weight decay");
  command.number("clip", "X", options.adamw.clip, 0, 1e9, "largest norm of the gradient; 0 for no limit");
}

}  // namespace

void add_train_options(Command& command, train::Options& options, std::string_view records) {
  add_length(command, options.length);
  command.number("batch", "N", options.batch, 1, 1 << 20, fmt::format("{} a step", records));
  add_optimiser(command, options);
  command.number("test-share", "SHARE", options.test_share, 0, 1, "share of the games to hold out");
  command.text("init", "MODEL", options.init_path, "start from this model");
  command.text("log", "FILE", options.log_path, "keep a TSV log of the losses in FILE");
  command.text("checkpoint", "FILE", options.checkpoint_path,
               "where to keep the state of the run (default: the output's name plus .checkpoint)");
  command.number("checkpoint-every", "SECONDS", options.checkpoint_seconds, 0, 1e9,
                 "time between checkpoints");
  add_resume(command, options.resume);
  command.number("memory", "MIB", options.memory_mib, 1, 3072,
                 "memory for shuffling; more data waits on disk");
  add_threads(command, options.threads);
  add_seed(command, options.seed);
}

void finish_train_options(train::Options& options, const std::string& model_path) {
  if (options.test_share == 1) throw UsageError("--test-share: 1 leaves nothing to train on");
  const std::string model = model_path.empty() ? "-" : model_path;
  if (model == "-") require_writable(model, Output::Content::Binary);  // Refuses a terminal.
  if (options.checkpoint_path == "-") throw UsageError("--checkpoint takes a file, not stdout");
  if (model != "/dev/null" && (options.checkpoint_path == model || options.log_path == model))
    throw UsageError("--checkpoint and --log must differ from the output");
  if (options.checkpoint_path.empty() && model != "-" && !model.starts_with("/dev/"))
    options.checkpoint_path = model + ".checkpoint";
  if (options.resume != Resume::No && options.checkpoint_path.empty())
    throw UsageError("--resume needs -o or --checkpoint");
}

}  // namespace plypipe::cli
