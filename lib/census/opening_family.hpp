#pragma once

#include <string>

#include "games/game.hpp"

namespace plypipe::census {

// The Opening tag without its variation, or else the ECO code. Sources shorten and spell these names in many
// ways, as in "French", "French defence" and "French Defense"; all get the name that Lichess gives.
std::string opening_of(const Game& game);

}  // namespace plypipe::census
