#include "cli/shared_options.hpp"

namespace plypipe {
namespace {

constexpr ToolInfo kTool{
    .name = "gamecat",
    .summary = "Converts games from PGN, JSON, CSV or plain text, compressed or not, checking every move.",
    .example = "gamecat games.pgn.zst | jq -r .result | sort | uniq -c",
};

int run(Command& command) {
  GameInput input;
  GameFormat format = GameFormat::Jsonl;
  std::string output;
  add_game_format(command, format);
  add_output(command, output);
  add_game_input(command, input);
  add_threads(command, input.threads);
  command.parse();

  Output out(output);
  out.write(format_header(format));
  GameMap map{.render = [format](const Game& game, std::string& bytes) { append_game(bytes, game, format); }};
  emit_to(out, map);
  map_games(input, map, command.log());
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe

int main(int argc, char** argv) { return plypipe::run_tool(plypipe::kTool, argc, argv, plypipe::run); }
