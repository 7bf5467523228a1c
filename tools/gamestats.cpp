#include <unistd.h>

#include <algorithm>

#include "cli/shared_options.hpp"
#include "report/census.hpp"
#include "report/summary.hpp"

namespace plypipe {
namespace {

constexpr ToolInfo kTool{
    .name = "gamestats",
    .summary = "Count games by rating, result, length, opening, ending, year and player.",
    .example = "gamestats --table openings --top 10 games.pgn",
};

enum class Format { Automatic, Summary, Tsv };

void add_tables(Command& command, std::vector<report::Table>& tables) {
  using report::kTableNames;
  std::string names;
  for (const std::string_view name : kTableNames) names.append(names.empty() ? "" : ", ").append(name);
  const auto read = [&tables, names](std::string_view list) {
    for (const std::string_view name : split(list, ',')) {
      const auto* found = std::find(kTableNames.begin(), kTableNames.end(), name);
      if (found == kTableNames.end()) throw UsageError(excerpt(name) + " is not one of " + names);
      tables.push_back(static_cast<report::Table>(found - kTableNames.begin()));
    }
  };
  command.repeated("table", "LIST", read, "write only these tables: " + names);
}

int run(Command& command) {
  GameInput input;
  std::vector<report::Table> tables;
  Format format = Format::Automatic;
  std::size_t top = 20;
  std::string output;
  add_tables(command, tables);
  command.choice("format", format, {{"summary", Format::Summary}, {"tsv", Format::Tsv}},
                 "what to write (default: a summary on a terminal, else TSV)");
  command.number("top", "N", top, 1, report::Census::kPlayersKept, "openings and players to list");
  add_output(command, output);
  add_game_input(command, input);
  add_threads(command, input.threads);
  command.parse();
  if (format == Format::Summary && !tables.empty()) throw UsageError("--table is for --format tsv");
  if (format == Format::Automatic && tables.empty() && output.empty() && isatty(STDOUT_FILENO) != 0)
    format = Format::Summary;

  Output out(output);
  const report::GameStats stats = report::count_games(input, top, command.log());
  out.write(format == Format::Summary ? summary_text(stats) : stats_tsv(stats, tables));
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe

int main(int argc, char** argv) { return plypipe::run_tool(plypipe::kTool, argc, argv, plypipe::run); }
