#include "cli/filter_options.hpp"
#include "cli/options.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "gamefilter",
    .summary = "Keep the games that meet every criterion, and sample, shard or split them.",
    .example = "gamefilter --elo 1500:1700 --speed blitz games.pgn.zst -o club.jsonl.zst",
};

int run(Command& command) {
  InputOptions input;
  select::Filter filter;
  GameFormat format = GameFormat::Jsonl;
  std::string output;
  add_filter_options(command, filter);
  add_part(command, input.part);
  add_game_format(command, format);
  add_output(command, output);
  add_game_input(command, input);
  add_threads(command, input.threads);
  command.parse();
  finish_filter_options(command, filter, output);

  select::filter_games(input, filter, format, output, command.log());
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
