#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "games/game.hpp"

namespace plypipe::inline formats {

// Appends the moves with their notes, and the result, in lines under 80 characters where comments allow.
// The clocks and evals, which may be fewer than the moves, become [%clk] and [%eval] comments.
void append_movetext(std::string& out, const Game& game, std::span<const std::optional<ClockTime>> clocks,
                     std::span<const std::optional<Eval>> evals);

std::string movetext_of(const Variation& variation, const Position& start);  // Without its parentheses.

// The words as a comment. Those that braces could not hold follow a semicolon, and then end their line.
std::string braced(std::string_view words);

}  // namespace plypipe::inline formats
