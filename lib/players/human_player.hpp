#pragma once

#include <memory>

#include "players/model_player.hpp"
#include "policy/model.hpp"

namespace plypipe {

// Plays the moves that a policy expects of a person; plypipe-human(7) lists its UCI options.
std::unique_ptr<ModelPlayer> make_human_player(policy::Model model);

}  // namespace plypipe
