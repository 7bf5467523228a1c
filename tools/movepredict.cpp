#include "analysis/predict_moves.hpp"
#include "cli/engine_options.hpp"
#include "cli/shared_options.hpp"

namespace plypipe {
namespace {

constexpr ToolInfo kTool{
    .name = "movepredict",
    .summary = "Ask a model or a UCI engine for the moves of games or Lichess puzzles.",
    .example = "movepredict --engine stockfish --movetime 50 puzzles.csv | predstats",
};

int run(Command& command) {
  MovePrediction prediction;
  std::string model, output;
  EngineSetup engine = {.command = ""};
  SearchLimits limits;
  GameInput input;
  command.text("model", "MODEL", model, "a model's file or folder, or the name of a shipped one");
  add_engine(command, engine);
  add_search_limits(command, "", limits);
  add_retries(command, prediction.retries);
  command.number("from-ply", "N", prediction.selection.from_ply, 1, 65535, "ask for moves from this ply on");
  command.number("min-clock", "SECONDS", prediction.selection.min_clock, 0, 1e6,
                 "leave out moves made with less time on the clock");
  add_jobs(command, input.threads);
  add_threads(command, input.threads);
  add_output(command, output);
  add_game_input(command, input);
  command.parse();
  if (model.empty() == engine.command.empty()) throw UsageError("give either --model or --engine");
  if (!limits.any()) limits = kDefaultLimits;

  prediction.make_ranker = [&] {
    return model.empty() ? engine_ranker(engine, limits) : model_ranker(model, engine.options, limits);
  };
  Output out(output);
  predict_moves(prediction, input, out, command.log());
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe

int main(int argc, char** argv) { return plypipe::run_tool(plypipe::kTool, argc, argv, plypipe::run); }
