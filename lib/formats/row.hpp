#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/fields.hpp"
#include "formats/format.hpp"

namespace plypipe::inline formats {

// A value of a table's row or of a JSON record. A nested value is named by its path, and a list is JSON or
// Python's text of one.
struct Cell {
  std::string name, text;  // The text is empty for a missing value.
  Meaning meaning;
  std::string json;  // As `,"name":value`, for a member of a JSON record, which may pass through.
};

// Reads a row as a game or a position. Does not reset the builder or call `end_record`.
void read_row(std::span<const Cell> cells, GameSink& sink);

}  // namespace plypipe::inline formats
