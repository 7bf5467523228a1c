#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "games/formats/format.hpp"

namespace plypipe::inline games {

// What a table's columns mean, found from their names.
class CsvColumns {
 public:
  explicit CsvColumns(const std::vector<std::string>& names);

  bool has_moves() const { return moves_ < columns_.size(); }
  std::size_t known() const;  // How many of the names we know.
  std::size_t size() const { return columns_.size(); }

  // Reads one row as a game. Does not reset the builder or call `end_record`.
  void read(const std::vector<std::string>& cells, GameSink& sink) const;

  enum class Role {
    Ignored,
    OtherTag,
    Tag,
    Moves,
    Result,
    Status,
    MinutesControl,
    Date,
    Chess960,
    Clocks,
    Evals,
    Tags
  };

 private:
  struct Column {
    Role role;
    std::string tag;
  };

  std::string_view cell(const std::vector<std::string>& cells, Role role) const;

  std::vector<Column> columns_;
  std::size_t moves_ = std::string::npos;
};

}  // namespace plypipe::inline games
