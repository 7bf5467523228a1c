#include "cli/engine_options.hpp"
#include "cli/options.hpp"
#include "io/output.hpp"
#include "match/match.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "selfplay",
    .operands = "",
    .summary = "Have a UCI engine or a model play itself or an opponent, and write the games.",
    .example = "selfplay --games 100 --nodes 1000 --seed 7 -o games.jsonl.zst",
};

int run(Command& command) {
  MatchOptions match(command);
  match::MatchOutput output;
  unsigned jobs = 0;
  bool show_settings = false;
  add_jobs(command, jobs);
  add_game_format(command, output.format);
  add_output(command, output.path);
  add_resume(command, output.resume);
  command.flag("show-settings", show_settings, "print all that decides the games, and play none");
  command.parse();

  if (can_have_journal(output.path))
    command.paths().add(PathRoles::Role::SideOutput, "the journal", output.path + ".journal");
  const match::Settings settings = match.settings();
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
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
