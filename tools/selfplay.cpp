#include "cli/match_options.hpp"
#include "cli/shared_options.hpp"
#include "match/run_match.hpp"

namespace plypipe {
namespace {

constexpr ToolInfo kTool{
    .name = "selfplay",
    .operands = "",
    .summary = "Have a UCI engine play itself or an opponent, and write the games.",
    .example = "selfplay --games 100 --nodes 1000 --seed 7 -o games.jsonl.zst",
};

int run(Command& command) {
  MatchOptions match(command);
  MatchOutput output;
  unsigned jobs = 0;
  add_jobs(command, jobs);
  add_game_format(command, output.format);
  add_output(command, output.path);
  command.flag("resume", output.resume, "go on from where an interrupted run with -o stopped");
  command.parse();

  run_match(match.settings(), jobs, output, command.log());
  return 0;
}

}  // namespace
}  // namespace plypipe

int main(int argc, char** argv) { return plypipe::run_tool(plypipe::kTool, argc, argv, plypipe::run); }
