#include <unistd.h>

#include <algorithm>

#include "census/census.hpp"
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

void add_tables(Command& command, std::vector<census::Table>& tables) {
  const auto read = [&tables](std::string_view list) {
    for (const std::string_view name : split(list, ','))
      tables.push_back(one_of<census::Table>(census::kTableNames, name));
  };
  command.repeated("table", "LIST", read, "write only these tables: " + join(census::kTableNames, ", "));
}

int run(Command& command) {
  InputOptions input;
  std::vector<census::Table> tables;
  Format format = Format::Automatic;
  std::size_t top = 20;
  std::string output;
  add_tables(command, tables);
  command.choice("format", format, {{"summary", Format::Summary}, {"tsv", Format::Tsv}},
                 "what to write (default: a summary on a terminal, else TSV)");
  command.number("top", "N", top, 1, census::Census::kPlayersKept, "openings and players to list");
  add_output(command, output);
  add_game_input(command, input);
  add_threads(command, input.threads);
  command.parse();
  if (format == Format::Summary && !tables.empty()) throw UsageError("--table is for --format tsv");
  if (format == Format::Automatic && tables.empty() && output.empty() && isatty(STDOUT_FILENO) != 0)
    format = Format::Summary;

  Output out(output);
  const census::GameStats stats = census::count_games(input, top, command.log());
  out.write(format == Format::Summary ? summary_text(stats) : stats_tsv(stats, tables));
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
