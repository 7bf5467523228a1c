#pragma once

#include <memory>

#include "gpt/folder.hpp"
#include "players/model_player.hpp"

namespace plypipe {

// Plays the moves that a GPT-2 predicts, without a search; plypipe-gpt(7) lists its UCI options.
std::unique_ptr<ModelPlayer> make_gpt_player(MoveGpt model);

}  // namespace plypipe
