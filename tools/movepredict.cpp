#include "cli/engine_options.hpp"
#include "cli/options.hpp"
#include "evaluation/answers.hpp"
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
  std::string output, answers;
  engine::Spec engine = {.command = ""};
  InputOptions input;

  add_engine(command, engine);
  command.text("answers", "FILE", answers, "score a table of id, ply and answer in place of an engine");
  const auto read_top = [&prediction](std::string_view text) {
    prediction.top = equal_ignoring_case(text, "all") ? SIZE_MAX : number_in_range(text, 1, 1'000'000);
  };
  command.custom("top", "N", read_top, "write a row for each of the N likeliest moves, or for all");
  command.number("temperature", "CP", prediction.temperature, 0.001, 1e6,
                 "with --top, a move that an engine scores this much worse is 1/e as likely");
  command.flag("next", prediction.next_moves, "ask only for the move that would follow each record");
  add_search_limits(command, "", prediction.limits);
  add_retries(command, prediction.retries);
  add_move_selection(command, prediction.selection);
  command.flag("send-clocks", prediction.send_clocks,
               "tell the engine both clocks as they stood in the game");
  add_jobs(command, input.threads);
  add_threads(command, input.threads);
  add_table_output(command, output);
  add_game_input(command, input);
  command.parse();
  command.require("temperature", "top");
  if (command.given("answers")) {
    for (const char* option : {"model", "engine", "option", "top", "send-clocks"})
      command.refuse_both("answers", option);
    Output out(output);
    evaluation::score_answers(answers, prediction, input, out, command.log());
    out.finish();
    return 0;
  }
  if (engine.model.empty() == engine.command.empty())
    throw UsageError("give either --model or --engine, or else --answers");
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
