// Tables with one row for each move, as gamemoves writes them. What a row says of its own move is left out,
// since nothing tells whether it held before the move or after.

#include "base/text.hpp"
#include "chess/move_text.hpp"
#include "formats/cells.hpp"
#include "formats/dialects/dialect.hpp"

namespace plypipe::inline formats {
namespace {

// It counts plies or whole moves, from 0 or 1.
double number_of_move(const Row& row) { return number_in(row.text(Column::Ply)).value_or(0); }

bool is_next_move(const Row& last, const Row& next) {
  const double step = number_of_move(next) - number_of_move(last);
  return last.text(Column::Id) == next.text(Column::Id) && (step == 0 || step == 1) &&
         (last.fen().empty() || mover_in_fen(last.fen()) != mover_in_fen(next.fen()));
}

// The number stays only if the start is unknown.
Row with_all_moves(std::span<const Row> rows) {
  const Row& first = rows.front();
  std::string moves;
  for (const Row& row : rows) (moves += row.has(Column::Moves) ? row.text(Column::Moves) : "--") += ' ';
  const bool is_opening = number_of_move(first) <= 1;
  const bool fen_follows_move =
      is_opening && mover_in_fen(first.fen()) == Black && find_move(Position(), first.text(Column::Moves));
  std::vector<Cell> cells = first.cells();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Column column = first.layout().meanings[i].column;
    if (column == Column::Ply && !is_opening && first.fen().empty()) continue;
    if (column == Column::Unknown || column == Column::Clocks || column == Column::Evals ||
        column >= Column::Score || (column == Column::Fen && fen_follows_move))
      cells[i] = {.name = cells[i].name};
    if (column == Column::Moves) cells[i].text = moves;
  }
  return first.with_cells(std::move(cells));
}

void read_move_rows(const Row& row, GameSink& sink) {
  if (row.has(Column::Ply))
    sink.builder().fail(Fault::BadPosition, "the rows of the game's earlier moves are missing");
  sink.builder().lose("the columns of single moves were left out");
  kTable.read(row, sink);
}

}  // namespace

const Dialect kMoveRows{.fits = [](const Layout& layout) { return layout.conventions.row_is_a_move; },
                        .read = read_move_rows,
                        .fen_is_start = true,
                        .goes_on = is_next_move,
                        .merge = with_all_moves};

}  // namespace plypipe::inline formats
