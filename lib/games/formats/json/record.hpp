#pragma once

#include <string_view>

#include "games/formats/format.hpp"

namespace plypipe::inline games {

// Reads one JSON object of padded text as a game: ours, or one from the Lichess or chess.com API,
// told apart by their keys. Does not call `end_record`. False, with a flaw, if it is not valid JSON.
bool read_json_record(std::string_view text, GameSink& sink);

// Files the members of a JSON object as tags.
void read_json_tags(std::string_view text, GameBuilder& builder);

bool is_valid_json(std::string_view padded);

}  // namespace plypipe::inline games
