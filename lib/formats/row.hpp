#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "formats/fields.hpp"

namespace plypipe::inline formats {

struct Dialect;

// A value of a table's row or of a JSON record. A nested value is named by its path, and follows an empty
// cell that holds it. A list is JSON or Python's text of one.
struct Cell {
  std::string name, text;  // The text is empty for a missing value.
  std::string json;        // As `,"name":value`, for a member of a JSON record, which may pass through.
  bool holds_others = false;
};

// What a CSV header or a set of JSON keys means.
struct Layout {
  Layout(const std::vector<Cell>& cells, const FieldNames& field_names, bool of_json);

  bool has(Column column) const { return present[static_cast<std::size_t>(column)]; }
  bool has_key(std::string_view name) const;        // Spelt just so.
  bool has_name_like(std::string_view name) const;  // In any letter case.

  std::vector<std::string> names;
  std::vector<Meaning> meanings;
  std::array<bool, static_cast<std::size_t>(Column::Count)> present{};
  Conventions conventions;
  bool is_json;
  const Dialect* dialect = nullptr;
  bool keeps_keys = false;  // Whether the user's own cells stay keys of the record, or become tags.
};

// The cells of a row, found by their meaning. Of those with one meaning, the surest that has a value counts.
class Row {
 public:
  Row(std::shared_ptr<const Layout> layout, std::vector<Cell> cells);

  const Layout& layout() const { return *layout_; }
  const std::vector<Cell>& cells() const { return cells_; }
  Row with_cells(std::vector<Cell> others) const { return {layout_, std::move(others)}; }
  bool counts(std::size_t cell) const { return place(layout_->meanings[cell].column) == cell; }

  bool has(Column column) const { return place(column) < cells_.size(); }
  std::string_view text(Column column) const {
    return has(column) ? cells_[place(column)].text : std::string_view();
  }
  // These two are for a column that it has.
  const std::string& name(Column column) const { return cells_[place(column)].name; }
  const Meaning& meaning(Column column) const { return layout_->meanings[place(column)]; }

  std::string_view fen() const { return text(has(Column::Start) ? Column::Start : Column::Fen); }
  bool is_position() const;

 private:
  std::size_t place(Column column) const { return places_[static_cast<std::size_t>(column)]; }

  std::shared_ptr<const Layout> layout_;
  std::vector<Cell> cells_;
  std::array<std::size_t, static_cast<std::size_t>(Column::Count)> places_;
};

// Makes rows of cells, and works out each layout only once.
class Layouts {
 public:
  Layouts(const FieldNames& names, bool of_json) : names_(names), of_json_(of_json) {}

  Row row_of(std::vector<Cell> cells);

 private:
  const FieldNames& names_;
  bool of_json_;
  std::vector<std::shared_ptr<const Layout>> known_;
};

}  // namespace plypipe::inline formats
