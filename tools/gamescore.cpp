#include "cli/engine_options.hpp"
#include "cli/options.hpp"
#include "io/model_file.hpp"
#include "review/annotate.hpp"
#include "review/score_games.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "gamescore",
    .summary = "Add an engine's or a model's evaluation to every move of the games.",
    .example = "gamescore --nodes 5000 games.pgn -o scored.jsonl.zst",
};

int run(Command& command) {
  InputOptions input;
  review::ScoreSettings settings;
  engine::Spec engine;
  std::string output;
  add_engine(command, engine);
  add_search_limits(command, "", settings.limits);
  command.flag("keep-evals", settings.keep_evals, "score only the moves that have no eval");
  command.flag("annotate", settings.annotate,
               "mark bad moves and show better lines; writes PGN unless told otherwise");
  add_drop_rules(command, settings.drop);
  command.number("shares", "N", settings.shares, 0, 256, "record the shares of each position's N best moves");
  command.number("temperature", "CP", settings.temperature, 0.001, 1e6,
                 "a move this much worse gets 1/e of the share");
  command.flag("by-chances", settings.by_chances, "set the shares by winning chances, not by centipawns");
  command.flag("reweigh", settings.reweighs, "search only the moves that have shares, and multiply those");
  command.number("favour-played", "CP", settings.played_favour, 0, 10000,
                 "share with the played move too, as if it were this much better");
  add_retries(command, settings.retries);
  add_jobs(command, settings.jobs);
  add_game_format(command, settings.format);
  add_output(command, output);
  add_game_input(command, input);
  command.parse();
  command.require("temperature", "shares");
  command.require("favour-played", "shares");
  command.require("by-chances", "shares");
  command.require("reweigh", "shares");
  command.refuse_both("by-chances", "favour-played");
  if (settings.annotate && !command.given("to")) settings.format = review::format_for_marks(output);
  settings.shows_record = engine.model.starts_with(kOutsidePrefix);
  settings.engine = open_engine(command, engine);
  if (!settings.limits.any()) settings.limits = kDefaultLimits;

  Output out(output);
  score_games(input, settings, out, command.log());
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
