#include "cli/options.hpp"
#include "value/fit.hpp"
#include "value/network.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "valuefit",
    .summary = "Train a network that values positions, on the stream from pos2tensor.",
    .example = "pos2tensor --label result games.pgn | valuefit -o net.safetensors",
};

int run(Command& command) {
  value::Fit fit{.training = {.length = {.epochs = 10},
                              .batch = 16384,
                              .adamw = {.learning_rate = 0.003, .weight_decay = 0.1},
                              .schedule = train::Schedule::Linear}};
  command.choice("label", fit.label, {tensors::kLabelNames.begin(), tensors::kLabelNames.end()},
                 "what to learn (default: the stream's label)");
  command.number("blend", "SHARE", fit.blend, 0, 1, "the weight of the game's result beside the label");
  command.number("hidden", "N", fit.hidden, value::Network::kHiddenStep, value::Network::kMostHidden,
                 "hidden units a side, a multiple of 32 (default: 256)");
  command.number("architecture", "N", fit.architecture, 1, kValueKind.version,
                 "2 adds king and output buckets, for ten million positions or more (default: 1)");
  add_train_options(command, fit.training, "positions");
  add_output(command, fit.model_path);
  command.flag("allow-truncated", fit.allow_truncated, "make do with the whole records of a cut-off stream");
  command.files(fit.paths);
  command.parse();

  if (fit.hidden && *fit.hidden % value::Network::kHiddenStep != 0)
    throw UsageError("--hidden must be a multiple of " + std::to_string(value::Network::kHiddenStep));
  finish_train_options(command, fit.training, fit.model_path);
  require_writable(fit.model_path, Output::Content::Binary);
  fit_value_network(fit, command.log());
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
