#pragma once

#include <optional>
#include <span>

#include "games/game.hpp"
#include "review/judge.hpp"
#include "review/peers.hpp"

namespace plypipe::review {

// Gives each bad move a sign, a comment and a variation, and takes out those of earlier runs. What a person
// has written or changed stays. `evals` are as for confirm_suspects. If the engine fails, the game is as it
// was.
void annotate(Game& game, std::span<std::optional<Eval>> evals, Judge& judge, Peers& peers);

}  // namespace plypipe::review
