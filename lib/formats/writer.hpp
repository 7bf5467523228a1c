#pragma once

#include <string>
#include <string_view>

#include "games/game.hpp"

namespace plypipe::inline formats {

enum class GameFormat { Jsonl, Pgn, Csv };

// What a file starts with, before any game: the CSV header, or nothing.
std::string_view format_header(GameFormat format);

// Appends one whole record, with its line ending.
void append_game(std::string& out, const Game& game, GameFormat format);

}  // namespace plypipe::inline formats
