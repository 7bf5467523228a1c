#pragma once

#include <functional>
#include <string_view>

#include "games/game.hpp"

namespace plypipe::inline games {

// A change to one field of every game. Fields are named as in our records, and a tag as "tags.NAME".
using Edit = std::function<void(Game&)>;

// These throw UsageError.
Edit dropping(std::string_view field);
Edit setting(std::string_view field, std::string_view value);

}  // namespace plypipe::inline games
