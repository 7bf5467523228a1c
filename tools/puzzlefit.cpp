#include "cli/options.hpp"
#include "puzzles/fit.hpp"
#include "puzzles/network.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "puzzlefit",
    .summary = "Train the network that rates puzzles, on puzzles whose ratings are known.",
    .example = "puzzlefit lichess_db_puzzle.csv.zst -o rater.safetensors",
};

int run(Command& command) {
  puzzles::Fit fit{.training = {.length = {.epochs = 12},
                                .batch = 128,
                                .adamw = {.learning_rate = 0.003, .weight_decay = 0.1},
                                .schedule = train::Schedule::Linear}};
  command.number("max-deviation", "N", fit.most_deviation, 0, 10'000,
                 "leave out puzzles with a higher RatingDeviation");
  command.number("width", "N", fit.width, 1, puzzles::Network::kWidest, "units of the network (default: 64)");
  command.number("dropout", "SHARE", fit.dropout, 0, 0.9F, "share of the units that each pass leaves out");
  add_train_options(command, fit.training, "puzzles");
  add_output(command, fit.model_path);
  add_game_input(command, fit.input);
  command.parse();

  finish_train_options(command, fit.training, fit.model_path);
  require_writable(fit.model_path, Output::Content::Binary);
  fit_rater(fit, command.log());
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
