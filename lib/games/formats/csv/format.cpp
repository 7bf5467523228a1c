#include "games/formats/format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "games/formats/csv/record.hpp"
#include "io/csv.hpp"
#include "io/encoding.hpp"

namespace plypipe::inline games {
namespace {

bool is_blank(const std::string& cell) { return trim(cell).empty(); }

class CsvFormat : public Format {
 public:
  CsvFormat(std::string_view header, std::uint64_t header_lines, char separator,
            std::vector<std::string> names)
      : header_(header),
        header_lines_(header_lines),
        separator_(separator),
        names_(std::move(names)),
        columns_(names_) {
    const auto last_named = std::find_if_not(names_.rbegin(), names_.rend(), is_blank);
    named_ = names_.rend() - last_named;
  }

  std::size_t last_boundary(std::string_view text) const override {
    for (std::size_t at = 0;;) {
      const CsvRow row = split_csv_row(text.substr(at), separator_, nullptr);
      // An open quote may yet be closed, unless it is further back than a game is long.
      const bool undecided = row.open_quote && text.size() - at <= kLargestGame;
      if (undecided || at + row.size == text.size()) return at;
      at += row.size;
    }
  }

  CutEvidence parse(std::string_view text, TextEnd end, GameSink& sink) const override {
    CutEvidence evidence;
    std::vector<std::string> cells;
    while (!text.empty()) {
      if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
      const CsvRow row = split_csv_row(text, separator_, &cells);
      const std::string_view record = text.substr(0, row.size);
      text.remove_prefix(row.size);
      // Joining files repeats the header.
      if (std::all_of(cells.begin(), cells.end(), is_blank) || cells == names_ || trim(record) == "\x1A")
        continue;
      sink.builder().reset();
      read_row(row, end, cells, sink);
      const auto& flaw = sink.builder().flaw();
      const bool half_a_row = cells.size() < named_ || (flaw && flaw->fault == Fault::UnreadableMove);
      if (flaw && !row.terminated && (half_a_row || row.open_quote))
        evidence.last = CutEvidence::Last::Unfinished;
      sink.end_record(record);
    }
    return evidence;
  }

  std::string_view header() const override { return header_; }
  std::uint64_t header_lines() const override { return header_lines_; }

 private:
  void read_row(const CsvRow& row, TextEnd end, std::vector<std::string>& cells, GameSink& sink) const {
    GameBuilder& builder = sink.builder();
    if (!row.terminated && end == TextEnd::CutOff) return builder.fail(Fault::CutOff, "the row is cut off");
    // With a cell too few or too many, values could land under the wrong names.
    const auto surplus = cells.begin() + static_cast<std::ptrdiff_t>(std::min(cells.size(), names_.size()));
    if (cells.size() < named_ || !std::all_of(surplus, cells.end(), is_blank))
      return builder.fail(Fault::Malformed,
                          fmt::format("the row has {} cells, the header {}", cells.size(), named_));
    cells.resize(names_.size());
    columns_.read(cells, sink);
  }

  std::string header_;
  std::uint64_t header_lines_;
  char separator_;
  std::vector<std::string> names_;
  CsvColumns columns_;
  std::size_t named_ = 0;
};

}  // namespace

std::unique_ptr<Format> csv_format(Input& input, std::string_view start) {
  constexpr int kMostTitleRows = 30;
  std::vector<std::string> names;
  std::unique_ptr<Format> single_column;
  std::size_t single_column_end = 0, at = 0;
  bool lacks_moves = false;
  for (int line = 1; line <= kMostTitleRows && at < start.size(); ++line) {
    const std::string_view rest = start.substr(at);
    const std::size_t line_end = std::min(rest.find_first_of("\r\n"), rest.size());
    const std::string_view row =
        rest.substr(0, line_end + (rest.substr(line_end).starts_with("\r\n") ? 2 : 1));
    at += row.size();
    for (const char separator : {',', ';', '\t', '|'}) {
      split_csv_row(row, separator, &names);
      const CsvColumns columns(names);
      lacks_moves = lacks_moves || columns.known() >= 3;
      if (!columns.has_moves()) continue;
      auto format = std::make_unique<CsvFormat>(row, line, separator, names);
      if (columns.known() >= 2) {
        input.skip(at);
        return format;
      }
      // A lone "moves" or "PGN" may be a title, with the real header below it.
      if (!single_column) {
        single_column = std::move(format);
        single_column_end = at;
      }
    }
  }
  if (!single_column && lacks_moves) throw Error(input.name(), "the table has no column named 'moves'");
  input.skip(single_column_end);
  return single_column;
}

}  // namespace plypipe::inline games
