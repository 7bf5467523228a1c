#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.hpp"

namespace plypipe::uci {

// Readers for what a GUI sends. Each takes the text after the command's name.

// Throws Error for a bad FEN or move.
History parse_position_command(std::string_view text, bool chess960);

engine::OptionSetting parse_setoption_command(std::string_view text);  // Throws Error.

struct GoCommand {
  engine::Limits limits;
  std::vector<Move> candidates;  // Empty when the game is over.
  std::vector<std::string> complaints;
};

// Never fails, as the GUI waits for a move: a bad part gets a complaint and is left out. If that leaves no
// limit, the limit is one ply.
GoCommand parse_go_command(std::string_view text, const Position& position);

// Whether such a `go` asks for no limit, so that only `stop` ends it.
bool go_is_endless(std::string_view text);
bool has_word(std::string_view text, std::string_view word);

}  // namespace plypipe::uci
