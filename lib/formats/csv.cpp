#include "io/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "formats/cells.hpp"
#include "formats/json/record.hpp"
#include "formats/row_format.hpp"
#include "games/values.hpp"
#include "io/encoding.hpp"

namespace plypipe::inline formats {
namespace {

bool is_blank(const std::string& cell) { return trim(cell).empty(); }

std::string_view cleaned(std::string_view cell) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  while (cell.starts_with(kNoBreakSpace)) cell.remove_prefix(kNoBreakSpace.size());
  while (cell.ends_with(kNoBreakSpace)) cell.remove_suffix(kNoBreakSpace.size());
  return means_missing(trim(cell)) ? std::string_view() : without_formula_guard(trim(cell));
}

struct Header {
  std::string text;
  std::uint64_t lines = 0;  // Up to its end.
  char separator = ',';     // With a space, the last column takes the rest of the line.
  std::vector<std::string> names;
  std::vector<Meaning> meanings;

  bool has(Column column) const {
    return std::ranges::find(meanings, column, &Meaning::column) != meanings.end();
  }
  std::size_t known() const {
    return std::ranges::count_if(meanings,
                                 [](const Meaning& meaning) { return meaning.column > Column::Ignored; });
  }
};

Header header_of(std::string_view row, std::uint64_t lines, char separator, const FieldNames& names) {
  Header header{std::string(row), lines, separator};
  split_csv_row(separator == ' ' ? trim(row.substr(1)) : row, separator, &header.names);
  for (std::string& name : header.names) {
    if (separator == ' ') name.erase(0, name.find('.') + 1);
    header.meanings.push_back(names.meaning_of(name));
  }
  return header;
}

class CsvFormat : public RowFormat {
 public:
  CsvFormat(Header header, Input& input, const FieldNames& field_names)
      : RowFormat(field_names, false), header_(std::move(header)) {
    named_ = header_.names.rend() - std::find_if_not(header_.names.rbegin(), header_.names.rend(), is_blank);
    survey(input, true);
  }

  std::size_t last_boundary(std::string_view text) const override {
    for (std::size_t at = 0;;) {
      const CsvRow row = split_csv_row(text.substr(at), header_.separator, nullptr);
      // An open quote may yet be closed, unless it is further back than a game is long.
      const bool undecided = row.open_quote && text.size() - at <= kLargestGame;
      if (undecided || at + row.size == text.size())
        return has_runs() ? start_of_last_run(text.substr(0, at)) : at;
      at += row.size;
    }
  }

  CutEvidence parse(std::string_view text, TextEnd end, GameSink& sink) const override {
    CutEvidence evidence;
    std::vector<std::string> values;
    RowReader rows(names, false, has_runs(), sink);
    while (!text.empty()) {
      if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
      const CsvRow row = split_csv_row(text, header_.separator, &values);
      const std::string_view record = text.substr(0, row.size);
      text.remove_prefix(row.size);
      if (is_filler(record, values)) {
        if (!trim(record).empty()) rows.flush();
        continue;
      }
      if (!row.terminated && end == TextEnd::CutOff) {
        rows.reject(Fault::CutOff, "the row is cut off", record);
      } else if (auto cells = cells_of(values)) {
        rows.read(*std::move(cells), record);
      } else {
        rows.reject(Fault::Malformed,
                    fmt::format("the row has {} cells, the header {}", values.size(), named_), record);
      }
      if (row.terminated) continue;
      rows.flush();
      const auto& flaw = sink.builder().flaw();
      if (flaw && (values.size() < named_ || flaw->fault == Fault::UnreadableMove || row.open_quote))
        evidence.last = CutEvidence::Last::Unfinished;
    }
    rows.flush();
    return evidence;
  }

  std::string_view header() const override { return header_.text; }
  std::uint64_t header_lines() const override { return header_.lines; }
  std::string_view noun() const override {
    return header_.has(Column::PuzzleId)                                   ? "puzzle"
           : header_.has(Column::Moves) || names.conventions.row_is_a_move ? "game"
                                                                           : "position";
  }

 private:
  // Joining files repeats the header.
  bool is_filler(std::string_view record, const std::vector<std::string>& values) const {
    return std::ranges::all_of(values, is_blank) || values == header_.names || trim(record) == "\x1A" ||
           (header_.separator == ' ' && record.starts_with('#'));
  }

  std::string_view take_row(std::string_view& text) const override {
    while (!text.empty()) {
      const std::string_view row = text.substr(0, split_csv_row(text, header_.separator, nullptr).size);
      text.remove_prefix(row.size());
      if (!trim(row).empty()) return row;
    }
    return {};
  }

  std::optional<std::vector<Cell>> cells_of(std::string_view row) const override {
    std::vector<std::string> values;
    split_csv_row(row, header_.separator, &values);
    return is_filler(row, values) ? std::nullopt : cells_of(values);
  }

  std::optional<std::vector<Cell>> cells_of(std::vector<std::string>& values) const {
    const std::size_t columns = header_.names.size();
    if (header_.separator == ' ' && values.size() > columns) {
      values[columns - 1] = join(std::span(values).subspan(columns - 1), " ");
      values.resize(columns);
    }
    // With a cell too few or too many, values could land under the wrong names.
    if (values.size() < named_ ||
        !std::ranges::all_of(std::span(values).subspan(std::min(values.size(), columns)), is_blank))
      return std::nullopt;
    std::vector<Cell> cells;
    cells.reserve(columns);
    for (std::size_t i = 0; i < std::min(values.size(), columns); ++i) {
      const std::string_view value = cleaned(values[i]);
      const Column column = header_.meanings[i].column;
      // Such as "fen_false", which says that there is none.
      if (header_.separator == ' ' && (value.ends_with("_false") || value.ends_with("_true"))) continue;
      const bool may_nest = value.starts_with('{') && column != Column::Tags && column != Column::UserKeys &&
                            column != Column::Moves;
      if (!may_nest || !add_nested_cells(header_.names[i], value, names, cells))
        cells.push_back({header_.names[i], std::string(value)});
    }
    return cells;
  }

  Header header_;
  std::size_t named_ = 0;
};

// Moves or positions may also show by what the first row holds, or as a column of single moves.
bool has_play(const Header& header, std::string_view rows) {
  if (header.has(Column::Moves) || header.has(Column::Fen)) return true;
  if (header.has(Column::BestMove) && (header.has(Column::Ply) || header.has(Column::Id))) return true;
  std::vector<std::string> values;
  split_csv_row(trim(rows), header.separator, &values);
  const auto is_fen = [](const std::string& cell) { return is_like_fen(cell); };
  return values.size() == header.names.size() && values.size() > 1 && std::ranges::any_of(values, is_fen) &&
         std::ranges::none_of(header.names, is_fen);
}

// Older dumps of Lichess's puzzles have no header.
std::optional<Header> implied_header(std::string_view start, const FieldNames& names) {
  for (const char separator : {',', ';', '\t'}) {
    std::vector<std::string> values;
    split_csv_row(start, separator, &values);
    if (values.size() < 4 || std::ranges::count(values[1], '/') != 7 || !parse_rating(values[3])) continue;
    std::vector<std::string> columns{"PuzzleId",   "FEN",     "Moves",  "Rating",  "RatingDeviation",
                                     "Popularity", "NbPlays", "Themes", "GameUrl", "OpeningTags"};
    columns.resize(values.size());
    return header_of(join(columns, {&separator, 1}) + '\n', 0, separator, names);
  }
  return std::nullopt;
}

}  // namespace

std::unique_ptr<Format> csv_format(Input& input, std::string_view start, const FieldNames& names) {
  constexpr int kMostTitleRows = 30;
  std::optional<Header> best = implied_header(start, names), lacking_moves;
  std::size_t best_end = 0, at = 0;
  // A lone "moves" or "PGN" may be a title, with the real header below it.
  for (int line = 1; line <= kMostTitleRows && at < start.size() && (!best || best->known() < 2); ++line) {
    const std::string_view rest = start.substr(at);
    const std::size_t line_end = std::min(rest.find_first_of("\r\n"), rest.size());
    const std::string_view row =
        rest.substr(0, line_end + (rest.substr(line_end).starts_with("\r\n") ? 2 : 1));
    at += row.size();
    for (const char separator : row.starts_with("# 1.") ? std::string_view(" ") : ",;\t|") {
      Header header = header_of(row, line, separator, names);
      if (!has_play(header, start.substr(at))) {
        if (header.known() >= 3 && !lacking_moves) lacking_moves = header;
      } else if (!best || (best->known() < 2 && header.known() >= 2)) {
        best = std::move(header);
        best_end = at;
      }
    }
  }
  if (!best && lacking_moves)
    throw WrongKindError(
        input.name(), "the table has no column named 'moves'; name the right one with --field moves=COLUMN");
  if (!best) return nullptr;
  if (const std::string missing = names.first_missing(best->names);
      !missing.empty() && missing.find('.') == std::string::npos)
    throw WrongKindError(input.name(),
                         "the table has no column " + excerpt(missing) + ", which --field names");
  input.skip(best_end);
  return std::make_unique<CsvFormat>(*std::move(best), input, names);
}

}  // namespace plypipe::inline formats
