#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/builder.hpp"

namespace plypipe::inline formats {

// The values of tables, as data frames and web sites write them.

bool is_among(std::string_view cell, std::string_view words);  // In any letter case.
bool is_true(std::string_view cell);
std::optional<double> number_in(
    std::string_view cell);  // Also with a decimal comma, unless it may mark thousands.
bool is_list(std::string_view cell);
std::string words_of_list(std::string_view cell);  // Without brackets, quotes and Move.from_uci.

// "win", "resigned", "agreed", 0.5 and the like, which tell how it went for one side.
std::optional<Result> parse_outcome_for(Color side, std::string_view cell);
std::optional<Color> parse_color(std::string_view cell);

bool is_like_fen(std::string_view cell);
std::optional<Color> mover_in_fen(std::string_view fen);
std::optional<double> parse_timestamp(std::string_view cell);  // A Unix time in seconds or milliseconds.

// These fill the game's list, once its moves are read, from one with an entry a ply.
void read_clock_list(std::string_view cell, bool from_lichess, GameBuilder& builder);
void read_eval_list(std::string_view cell, GameBuilder& builder);

}  // namespace plypipe::inline formats
