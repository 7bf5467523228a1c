#pragma once

#include <array>

#include "policy/predictor.hpp"

namespace plypipe::policy {

// By colour. It takes the moves and the result, not the game, so that no tag can reach a guess.
std::array<Evidence, 2> weigh_game(Predictor& predictor, const Position& start, std::span<const Move> moves,
                                   Result result);

}  // namespace plypipe::policy
