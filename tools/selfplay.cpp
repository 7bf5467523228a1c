#include "cli/match_options.hpp"
#include "cli/shared_options.hpp"
#include "io/output.hpp"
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
  bool show_settings = false;
  add_jobs(command, jobs);
  add_game_format(command, output.format);
  add_output(command, output.path);
  command.flag("resume", output.resume, "go on from where an interrupted run with -o stopped");
  command.flag("show-settings", show_settings, "print all that decides the games, and play none");
  command.parse();

  const MatchSettings settings = match.settings();
  if (show_settings) {
    std::string lines;
    for (const std::string& line : describe(settings, {settings.openings, settings.seed, command.log()}))
      lines += line + '\n';
    write_file("-", lines);
  } else {
    run_match(settings, jobs, output, command.log());
  }
  return 0;
}

}  // namespace
}  // namespace plypipe

int main(int argc, char** argv) { return plypipe::run_tool(plypipe::kTool, argc, argv, plypipe::run); }
