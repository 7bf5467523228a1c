#include "cli/options.hpp"
#include "evaluation/game_moves.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "gamemoves",
    .summary = "Write a TSV row for each move, with its position, clock, eval and judgment.",
    .example = "gamemoves --columns fen,san,elo,judgment games.pgn -o moves.tsv",
};

int run(Command& command) {
  InputOptions input;
  std::vector<evaluation::MoveColumn> columns;
  evaluation::MoveRows rows;
  std::string output;
  command.list("columns", columns, evaluation::kMoveColumnNames,
               "the columns (default: those up to judgment)");
  command.text("player", "NAME", rows.player, "only the moves of this player");
  add_move_selection(command, rows.selection);
  add_opening_names(command, rows.openings_path);
  add_table_output(command, output);
  add_game_input(command, input);
  add_threads(command, input.threads);
  command.parse();
  if (columns.empty()) columns = evaluation::columns_up_to(evaluation::MoveColumn::Judgment);

  Output out(output);
  write_game_moves(columns, rows, input, out, command.log());
  out.finish();
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
