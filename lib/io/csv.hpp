#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace plypipe::inline io {

struct CsvRow {
  std::size_t size = 0;     // With the line end.
  bool terminated = false;  // By a line end, and not by the end of the text.
  bool open_quote = false;  // A quoted cell runs to the end of the text.
};

// Splits the first row of the text, as in RFC 4180 but with any separator and line end. A quote that
// does not enclose a whole cell is ordinary text. Without `cells` it only measures the row.
CsvRow split_csv_row(std::string_view text, char separator, std::vector<std::string>* cells);

// Appends a cell, quoted if need be. Text that would be taken for a formula or a missing value gets an
// apostrophe before it, which without_formula_guard takes off again.
void append_csv_text(std::string& out, std::string_view text);
std::string_view without_formula_guard(std::string_view cell);
std::string pattern_of_guarded_text();  // A regular expression for the text that gets one.

// Whether a cell holds what data frames, databases and spreadsheets write for a missing value.
bool means_missing(std::string_view cell);

}  // namespace plypipe::inline io
