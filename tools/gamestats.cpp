#include <unistd.h>

#include <algorithm>

#include "census/census.hpp"
#include "census/likeness.hpp"
#include "census/summary.hpp"
#include "cli/options.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "gamestats",
    .summary = "Count games by rating, result, length, opening, ending, year and player.",
    .example = "gamestats --table openings --top 10 games.pgn",
};

enum class Format { Automatic, Summary, Tsv };

int run(Command& command) {
  InputOptions input;
  std::vector<census::Table> tables;
  Format format = Format::Automatic;
  census::Settings settings{.tree_plies = 6};
  std::vector<std::string> likeness;
  std::string output;
  command.list("table", tables, census::kTableNames, "write only these tables");
  command.choice("format", format, {{"summary", Format::Summary}, {"tsv", Format::Tsv}},
                 "what to write (default: a summary on a terminal, else TSV)");
  command.number("top", "N", settings.top, 1, 100'000'000,
                 "openings, players, time controls and replies to list");
  command.number("tree-plies", "N", settings.tree_plies, 1, 100, "depth of the tree");
  command.custom(
      "player", "NAME", [&settings](auto name) { settings.player = trim(name); },
      "count only this player's games, from their side");
  command.repeated(
      "likeness", "RATING", [&likeness](auto label) { likeness.emplace_back(label); },
      "compare two files, people's games and a model's; repeat it for more pairs");
  add_opening_names(command, settings.openings_path);
  add_table_output(command, output);
  add_game_input(command, input);
  add_threads(command, input.threads);
  command.parse();
  if (!likeness.empty()) {
    for (const std::string name :
         {"table", "format", "top", "tree-plies", "player", "name-openings", "openings"})
      command.refuse_both("likeness", name);
    if (input.paths.size() != 2 * likeness.size())
      throw UsageError("each --likeness needs two files: people's games, and then the model's");
    write_file(output, census::likeness_table(likeness, input, command.log()));
    return 0;
  }
  if (settings.player.empty() &&
      std::ranges::any_of(tables, [](auto table) { return table >= census::Table::OpponentRatings; }))
    throw UsageError("the tables opponent-ratings and history need --player");
  if (format == Format::Summary && !tables.empty()) throw UsageError("--table is for --format tsv");
  if (format == Format::Automatic && tables.empty() && output.empty() && isatty(STDOUT_FILENO) != 0)
    format = Format::Summary;

  if (std::ranges::count(tables, census::Table::Tree) == 0) {
    if (command.given("tree-plies")) throw UsageError("--tree-plies needs --table tree");
    settings.tree_plies = 0;
  }

  Output out(output);
  const census::GameStats stats = census::count_games(input, settings, command.log());
  out.write(format == Format::Summary ? summary_text(stats) : stats_tsv(stats, tables));
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
