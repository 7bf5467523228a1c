#include "cli/engine_options.hpp"
#include "cli/options.hpp"
#include "evaluation/move_table.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "movepredict",
    .summary = "Ask a model or a UCI engine for the moves of games or Lichess puzzles.",
    .example = "movepredict --engine stockfish --movetime 50 puzzles.csv | predstats",
};

int run(Command& command) {
  evaluation::MovePrediction prediction;
  std::string output;
  engine::Spec engine = {.command = ""};

  InputOptions input;

  add_engine(command, engine);
  add_search_limits(command, "", prediction.limits);
  add_retries(command, prediction.retries);
  add_move_selection(command, prediction.selection);
  command.flag("send-clocks", prediction.send_clocks,
               "tell the engine both clocks as they stood in the game");
  add_jobs(command, input.threads);
  add_threads(command, input.threads);
  add_output(command, output);
  add_game_input(command, input);
  command.parse();
  if (engine.model.empty() == engine.command.empty()) throw UsageError("give either --model or --engine");
  if (!prediction.limits.any()) prediction.limits = kDefaultLimits;
  prediction.limits.margin = engine.timeout;  // A game's clock is no deadline here.
  prediction.told = evaluation::take_told_options(engine.options);
  prediction.engine = open_engine(command, engine);
  Output out(output);
  predict_moves(prediction, input, out, command.log());
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
