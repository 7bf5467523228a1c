#pragma once

#include <string_view>

#include "formats/languages.hpp"
#include "games/game.hpp"

namespace plypipe::inline formats {

// Reads what stands between a variation's parentheses. One that cannot be played keeps its text.
// Throws Error if its parentheses or braces do not match, or nest too deeply.
Variation parse_variation(std::string_view movetext, const Position& start, Language language);

}  // namespace plypipe::inline formats
