#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/row.hpp"

namespace plypipe::inline formats {

// Reads one JSON object of padded text as a game or a position. Does not call `end_record`. False, with a
// flaw, if it is not valid JSON.
bool read_json_record(std::string_view text, const FieldNames& names, GameSink& sink);
bool is_valid_json(std::string_view padded);

// A user's own keys, for formats that have only tags. A name that a reader would take for a field, or that a
// tag has, gains an underscore.
std::vector<Tag> keys_as_tags(const Game& game);

// These take JSON, or what Python prints for the same value.

// Adds a cell for each member of an object, named by its path. False if the text is no object.
bool add_nested_cells(const std::string& name, std::string_view text, const FieldNames& names,
                      std::vector<Cell>& cells);
void read_json_tags(std::string_view text, GameBuilder& builder);
void read_json_notes(std::string_view text, GameBuilder& builder);  // Once the moves are read.
std::vector<std::optional<Eval>> read_lichess_analysis(std::string_view text);

struct PositionFacts {
  std::optional<Eval> eval;
  std::string best_line;
};
PositionFacts read_lichess_evals(std::string_view text);  // Those of its database: the deepest search counts.

}  // namespace plypipe::inline formats
