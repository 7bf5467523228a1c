#pragma once

#include <memory>

#include "players/model_player.hpp"

namespace plypipe {

struct ValueNetwork;

// Plays by alpha-beta search. Its options are Threads, Hash, Clear Hash and MultiPV.
std::unique_ptr<ModelPlayer> make_value_player(const ValueNetwork& network);

}  // namespace plypipe
