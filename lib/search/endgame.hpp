#pragma once

#include "chess/position.hpp"
#include "search/score.hpp"

namespace plypipe::search {

// The network's value, put right where training games teach little because they have ended by then: it
// gains a slope towards mate against a bare king, and loses a lead that cannot be turned into mate.
MoverValue with_endgame_rules(const Position& position, MoverValue network_value);

}  // namespace plypipe::search
