#include "formats/row_format.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "chess/notation.hpp"
#include "formats/dialects/dialect.hpp"
#include "formats/survey.hpp"
#include "games/values.hpp"

namespace plypipe::inline formats {
namespace {

bool are_one_record(const Row& last, const Row& next) {
  const Dialect* dialect = last.layout().dialect;
  return dialect == next.layout().dialect && dialect->goes_on != nullptr && dialect->goes_on(last, next);
}

bool is_whole_pgn(const Row& row) { return row.text(Column::Moves).starts_with("[Event "); }

// Whether the game, read from the usual start, explains the row's FEN as its final position.
bool ends_in_fen(const Row& row, GameSink& sink) {
  const GameBuilder& builder = sink.builder();
  if (builder.flaw()) return false;
  if (sink.dropped() || is_whole_pgn(row)) return true;  // Its own tags give its start.
  const std::string last = to_fen(builder.position());
  std::string_view fen = row.fen();
  return take_word(fen) == last.substr(0, last.find(' ')) &&
         !builder.position().same_placement_and_rights(Position());
}

void note_columns(const Row& row, const Game& game, ColumnsSeen& seen) {
  const bool needs_none = is_whole_pgn(row) || row.has(Column::PuzzleId);
  seen.results = seen.results || needs_none || row.has(Column::Result) || game.result != Result::Unknown;
  seen.ratings = seen.ratings || needs_none || row.has(Column::WhiteElo) || row.has(Column::BlackElo) ||
                 (row.has(Column::Rating) && (row.has(Column::Color) || game.white_elo || game.black_elo));
  if (!seen.unknown.empty() || (seen.results && seen.ratings)) return;
  for (std::size_t i = 0; i < row.cells().size(); ++i) {
    const Column column = row.layout().meanings[i].column;
    if (column != Column::Unknown && (column < Column::Color || column >= Column::Ply)) continue;
    seen.unknown.push_back(row.cells()[i].name);
    const int number = parse_rating(row.cells()[i].text).value_or(0);
    seen.unknown_like_rating = seen.unknown_like_rating || (number >= 400 && number <= 4000);
  }
}

}  // namespace

void RowFormat::survey(Input& input, bool always) {
  constexpr std::size_t kFirstLook = std::size_t{64} << 10, kLongestLook = std::size_t{32} << 20;
  Layouts layouts(names, is_json_);
  Survey found;
  std::string storage;
  for (std::size_t seen = 0; !always;) {
    const std::string_view start = padded_copy(input.peek_available(seen).substr(0, kFirstLook), storage);
    std::string_view rest = start;
    const std::string_view first = take_row(rest);
    auto cells = first.empty() ? std::nullopt : cells_of(first);
    if (!(cells && is_line_end(*first.end())) && rest.empty() &&
        std::exchange(seen, start.size()) < start.size())
      continue;
    const bool is_row = cells.has_value();
    if (is_row) found.add(layouts.row_of(*std::move(cells)));
    always = !is_row || found.has_questions();
    break;
  }
  // Only the order of day and month needs a longer look, since a table may be sorted by them.
  for (std::size_t size = kFirstLook; always && size <= kLongestLook; size *= 8) {
    std::string_view rest = padded_copy(input.peek(size), storage);
    const bool is_whole = rest.size() < size;
    found = {};
    for (std::string_view row; !(row = take_row(rest)).empty() && (is_whole || !rest.empty());)
      if (auto cells = cells_of(row)) found.add(layouts.row_of(*std::move(cells)));
    if (is_whole || !found.awaits_dates()) break;
  }
  found.settle(names, doubts);
  has_runs_ = found.has_runs();
}

std::size_t RowFormat::start_of_last_run(std::string_view rows) const {
  std::vector<std::string_view> all;
  for (std::string_view rest = rows, row; !(row = take_row(rest)).empty();) all.push_back(row);
  Layouts layouts(names, is_json_);
  std::optional<Row> next;
  for (std::size_t i = all.size(); i-- > 0;) {
    auto cells = cells_of(all[i]);
    if (!cells && !next) return rows.size();
    if (!cells) return all[i + 1].data() - rows.data();
    Row row = layouts.row_of(*std::move(cells));
    if (next && !are_one_record(row, *next)) return all[i + 1].data() - rows.data();
    next = std::move(row);
  }
  return 0;
}

void RowReader::read(std::vector<Cell> cells, std::string_view text) {
  Row row = layouts_.row_of(std::move(cells));
  if (!run_.empty() && !are_one_record(run_.back(), row)) flush();
  if (row.layout().dialect->merge == nullptr) return read_record(row, text);
  if (!has_runs_)
    return reject(Fault::Malformed,
                  "a table of Lichess's evals among other records; give it as a file of its own", text);
  run_text_ = {run_.empty() ? text.begin() : run_text_.begin(), text.end()};
  run_.push_back(std::move(row));
}

void RowReader::reject(Fault fault, std::string cause, std::string_view text) {
  flush();
  sink_.builder().reset();
  sink_.builder().fail(fault, std::move(cause));
  sink_.end_record(text);
}

void RowReader::flush() {
  if (!run_.empty()) read_record(run_.front().layout().dialect->merge(run_), run_text_);
  run_.clear();
}

void RowReader::read_record(const Row& row, std::string_view text) {
  GameBuilder& builder = sink_.builder();
  const Dialect& dialect = *row.layout().dialect;
  const auto read_from = [&](std::string_view start) {
    builder.reset();
    builder.set_tag("FEN", start);
    dialect.read(row, sink_);
  };
  const bool may_be_final =
      !dialect.fen_is_start && row.has(Column::Fen) && !row.has(Column::Start) && row.has(Column::Moves);
  if (may_be_final) read_from({});
  if (!may_be_final || !ends_in_fen(row, sink_)) read_from(row.fen());
  if (!builder.flaw() && !builder.game().is_position && dialect.merge == nullptr)
    note_columns(row, builder.game(), sink_.columns_seen());
  sink_.end_record(text);
}

}  // namespace plypipe::inline formats
