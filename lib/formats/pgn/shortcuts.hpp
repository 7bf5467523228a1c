#pragma once

#include <string_view>

#include "formats/builder.hpp"

namespace plypipe::inline formats {

// Quick ways through PGN as programs write it. Each gives up at anything unusual and leaves that to
// PgnParser, which defines what the text means. All text is padded.

// Plays moves, with their numbers and short comments, and returns where it stopped.
const char* play_plain_moves(const char* at, const char* end, GameBuilder& builder, bool stop_at_line_end);

// The size of "1-0", "0-1", "1/2-1/2" or "*" if one of them ends a line at `at`, or else 0.
std::size_t plain_result_size(const char* at);

// Given the start of a game's moves, the start of its result, or null.
const char* find_plain_result(const char* at, const char* end);

// The last tag that starts a line after a line that ends in a result, or 0.
std::size_t last_plain_boundary(std::string_view text);

}  // namespace plypipe::inline formats
