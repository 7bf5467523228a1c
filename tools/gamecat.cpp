#include "base/text.hpp"
#include "cli/options.hpp"
#include "formats/openings.hpp"
#include "games/edit.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "gamecat",
    .summary = "Convert games between PGN, JSON, CSV and Parquet, checking every move.",
    .example = "gamecat games.pgn.zst | jq -r .result | sort | uniq -c",
};

int run(Command& command) {
  InputOptions input;
  GameFormat format = GameFormat::Jsonl;
  std::string openings_path, output;
  std::vector<Edit> edits;
  const auto drop = [&edits](std::string_view list) {
    for (const std::string_view field : split(list, ',')) edits.push_back(dropping(trim(field)));
  };
  const auto set = [&edits](std::string_view text) {
    const auto [field, value] = parse_assignment(text);
    edits.push_back(setting(field, value));
  };
  command.repeated("drop", "FIELDS", drop, "leave out these fields, as in white,black,comments,tags.Site");
  command.repeated("set", "FIELD=VALUE", set, "give every game this value; may be repeated");
  add_opening_names(command, openings_path);
  add_game_format(command, format);
  add_output(command, output);
  add_game_input(command, input);
  add_threads(command, input.threads);
  command.parse();

  const OpeningNames openings(openings_path, command.log());
  if (!openings.empty()) edits.emplace_back([&openings](Game& game) { openings.fill_in(game); });
  Output out(output);
  out.write(format_header(format));
  const auto append = [&](const Game& game, std::string& text, Job) {
    if (edits.empty()) return append_game(text, game, format);
    Game edited = game;
    for (const Edit& edit : edits) edit(edited);
    append_game(text, edited, format);
  };
  map_games(input, {kWholeGame}, writing_to(out, append), command.log());
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
