#pragma once

#include <optional>
#include <vector>

#include "engine/engine.hpp"
#include "games/game.hpp"

namespace plypipe::puzzles {

struct Wanted {
  std::optional<Color> missed_by;  // Only what this side failed to play.
  bool all = false;                // Otherwise only the first puzzle of two moves or more.
};

// A game's puzzles by Lichess's rules, without ratings. The limits are those of the deciding
// searches. Throws NoScore.
std::vector<Game> find_puzzles(const Game& game, const Wanted& wanted, engine::Engine& engine,
                               const engine::Limits& limits);

}  // namespace plypipe::puzzles
