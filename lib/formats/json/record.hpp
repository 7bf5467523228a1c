#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/builder.hpp"
#include "formats/row.hpp"

namespace plypipe::inline formats {

// Of one JSON object of padded text. Nothing if it is anything else.
std::optional<std::vector<Cell>> cells_of_record(std::string_view padded, const FieldNames& names);
// Mends what programs write that JSON forbids: text that is not UTF-8, and Python's quotes and constants.
std::string mended_json(std::string_view original);
bool is_valid_json(std::string_view padded);

// A user's own keys, for PGN, which has only tags. A name that a reader would take for a field, or that a
// tag has, gains an underscore.
std::vector<Tag> keys_as_tags(const Game& game);

// These take JSON, or what Python prints for the same value.

// Adds a cell for each member of an object, named by its path. False if the text is no object.
bool add_nested_cells(const std::string& name, std::string_view text, const FieldNames& names,
                      std::vector<Cell>& cells);
void read_json_tags(std::string_view text, GameBuilder& builder);
// False unless it is an object of a user's own keys.
bool read_user_keys(std::string_view text, GameBuilder& builder);
void read_json_notes(std::string_view text, GameBuilder& builder);  // Once the moves are read.
std::vector<std::optional<Eval>> read_lichess_analysis(std::string_view text);

struct PositionFacts {
  std::optional<Eval> eval;
  std::string best_line;
};
PositionFacts read_lichess_evals(std::string_view text);  // Those of its database: the deepest search counts.

}  // namespace plypipe::inline formats
