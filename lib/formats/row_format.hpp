#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "formats/format.hpp"
#include "formats/row.hpp"

namespace plypipe::inline formats {

// A format whose records are rows of named cells.
class RowFormat : public Format {
 protected:
  RowFormat(FieldNames field_names, bool is_json) : Format(std::move(field_names)), is_json_(is_json) {}

  // Removes the first row that is not blank from padded text, and returns it. Empty at the end.
  virtual std::string_view take_row(std::string_view& text) const = 0;
  virtual std::optional<std::vector<Cell>> cells_of(
      std::string_view row) const = 0;  // Nothing for a bad one.

  // Settles by the first rows what the names leave open. If the very first raises no question, a slow pipe is
  // not waited for, unless `always`.
  void survey(Input& input, bool always);

  // Whether a record may take several rows, which no boundary must then divide.
  bool has_runs() const { return has_runs_; }
  std::size_t start_of_last_run(std::string_view rows) const;

 private:
  bool is_json_, has_runs_ = false;
};

// Gives the rows of one chunk to a sink. It holds a row back as long as the next may belong to the same
// record.
class RowReader {
 public:
  RowReader(const FieldNames& names, bool of_json, bool has_runs, GameSink& sink)
      : layouts_(names, of_json), has_runs_(has_runs), sink_(sink) {}

  void read(std::vector<Cell> cells, std::string_view text);
  void reject(Fault fault, std::string cause, std::string_view text);
  void flush();

 private:
  void read_record(const Row& row, std::string_view text);

  Layouts layouts_;
  bool has_runs_;
  GameSink& sink_;
  std::vector<Row> run_;
  std::string_view run_text_;
};

}  // namespace plypipe::inline formats
