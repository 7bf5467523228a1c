#include "cli/engine_options.hpp"
#include "cli/options.hpp"
#include "puzzles/passes.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "gamepuzzles",
    .summary = "Find positions with one clearly best line, and write them as rated puzzles.",
    .example = "gamepuzzles --player me export.pgn -o puzzles.csv",
};

constexpr engine::Limits kDecidingLimits{.nodes = 200'000};

int run(Command& command) {
  InputOptions input;
  puzzles::Settings settings;
  engine::Spec& engine = settings.engine_spec;
  std::string output;
  bool rate = false;
  command.text("player", "NAME", settings.player, "only the puzzles that this player missed");
  command.flag("all", settings.all, "keep every puzzle, not only a game's first of two moves or more");
  command.flag("rate", rate, "read puzzles in place of games, and predict their ratings");
  command.text("rater", "MODEL", settings.rater, "a model from puzzlefit, or the shipped puzzles");
  command.choice("to", settings.format,
                 {{"csv", GameFormat::Csv}, {"pgn", GameFormat::Pgn}, {"jsonl", GameFormat::Jsonl}},
                 "format of the puzzles written");
  command.side_output("cache", settings.cache_path,
                      "keep the searches here, so that a later run needs them for new games only");
  add_engine(command, engine);
  add_search_limits(command, "", settings.limits);
  add_retries(command, settings.retries);
  add_jobs(command, settings.jobs);
  add_output(command, output);
  add_game_input(command, input);
  command.parse();
  for (const char* option :
       {"player", "all", "cache", "engine", "model", "option", "nodes", "depth", "movetime"})
    command.refuse_both("rate", option);
  if (!command.given("engine") && !command.given("model")) engine.model = "value";
  if (!rate) settings.engine = open_engine(command, engine);
  if (!settings.limits.any()) settings.limits = kDecidingLimits;

  Output out(output);
  (rate ? puzzles::rate_puzzles : puzzles::write_puzzles)(settings, input, out, command.log());
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
