#pragma once

#include <string_view>

#include "games/builder.hpp"

namespace plypipe {

// Records a Lichess status, such as "outoftime", as a termination. A game that has no result yet is
// a draw, unless the status says that it was never finished.
void apply_lichess_status(std::string_view status, GameBuilder& builder);

}  // namespace plypipe
