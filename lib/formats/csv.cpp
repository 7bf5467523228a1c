#include "io/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "formats/format.hpp"
#include "formats/json/record.hpp"
#include "formats/row.hpp"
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

class CsvFormat : public Format {
 public:
  CsvFormat(Header header, FieldNames names) : header_(std::move(header)), names_(std::move(names)) {
    named_ = header_.names.rend() - std::find_if_not(header_.names.rbegin(), header_.names.rend(), is_blank);
  }

  std::size_t last_boundary(std::string_view text) const override {
    for (std::size_t at = 0;;) {
      const CsvRow row = split_csv_row(text.substr(at), header_.separator, nullptr);
      // An open quote may yet be closed, unless it is further back than a game is long.
      const bool undecided = row.open_quote && text.size() - at <= kLargestGame;
      if (undecided || at + row.size == text.size()) return at;
      at += row.size;
    }
  }

  CutEvidence parse(std::string_view text, TextEnd end, GameSink& sink) const override {
    CutEvidence evidence;
    std::vector<std::string> values;
    std::vector<Cell> cells;
    GameBuilder& builder = sink.builder();
    while (!text.empty()) {
      if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
      const CsvRow row = split_csv_row(text, header_.separator, &values);
      const std::string_view record = text.substr(0, row.size);
      text.remove_prefix(row.size);
      if (is_filler(record, values)) continue;
      builder.reset();
      if (!row.terminated && end == TextEnd::CutOff) builder.fail(Fault::CutOff, "the row is cut off");
      if (!builder.flaw() && fill_cells(values, cells, builder)) read_row(cells, sink);
      const auto& flaw = builder.flaw();
      if (flaw && !row.terminated &&
          (values.size() < named_ || flaw->fault == Fault::UnreadableMove || row.open_quote))
        evidence.last = CutEvidence::Last::Unfinished;
      sink.end_record(record);
    }
    return evidence;
  }

  std::string_view header() const override { return header_.text; }
  std::uint64_t header_lines() const override { return header_.lines; }
  std::string_view noun() const override {
    return header_.has(Column::PuzzleId) ? "puzzle" : header_.has(Column::Moves) ? "game" : "position";
  }

 private:
  // Joining files repeats the header.
  bool is_filler(std::string_view record, const std::vector<std::string>& values) const {
    return std::ranges::all_of(values, is_blank) || values == header_.names || trim(record) == "\x1A" ||
           (header_.separator == ' ' && record.starts_with('#'));
  }

  bool fill_cells(std::vector<std::string>& values, std::vector<Cell>& cells, GameBuilder& builder) const {
    const std::size_t columns = header_.names.size();
    if (header_.separator == ' ' && values.size() > columns) {
      values[columns - 1] = join(std::span(values).subspan(columns - 1), " ");
      values.resize(columns);
    }
    // With a cell too few or too many, values could land under the wrong names.
    if (values.size() < named_ ||
        !std::ranges::all_of(std::span(values).subspan(std::min(values.size(), columns)), is_blank)) {
      builder.fail(Fault::Malformed,
                   fmt::format("the row has {} cells, the header {}", values.size(), named_));
      return false;
    }
    cells.clear();
    for (std::size_t i = 0; i < std::min(values.size(), columns); ++i) {
      const std::string_view value = cleaned(values[i]);
      const Column column = header_.meanings[i].column;
      // Such as "fen_false", which says that there is none.
      if (header_.separator == ' ' && (value.ends_with("_false") || value.ends_with("_true"))) continue;
      const bool may_nest = value.starts_with('{') && column != Column::Tags && column != Column::Moves;
      if (!may_nest || !add_nested_cells(header_.names[i], value, names_, cells))
        cells.push_back({header_.names[i], std::string(value), header_.meanings[i]});
    }
    return true;
  }

  Header header_;
  FieldNames names_;
  std::size_t named_ = 0;
};

// Evals are in pawns if any of the first has a fraction.
void settle_unit_of_scores(Header& header, std::string_view rows) {
  for (std::vector<std::string> values; !rows.empty();) {
    rows.remove_prefix(split_csv_row(rows, header.separator, &values).size);
    for (std::size_t i = 0; i < std::min(values.size(), header.meanings.size()); ++i)
      if (header.meanings[i].column == Column::Score && has_fraction(values[i]))
        header.meanings[i].column = Column::Pawns;
  }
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
      if (!header.has(Column::Moves) && !header.has(Column::Fen)) {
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
  if (!best->has(Column::Moves)) settle_unit_of_scores(*best, start.substr(best_end));
  input.skip(best_end);
  return std::make_unique<CsvFormat>(*std::move(best), names);
}

}  // namespace plypipe::inline formats
