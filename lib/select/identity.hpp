#pragma once

#include <cstdint>
#include <optional>

#include "games/game.hpp"

// Hashes that tell games apart. Stored splits depend on them, so they are the same in any format and release.

namespace plypipe::select {

// Of the id, or without one of the players, the date and the moves.
std::uint64_t identity_of(const Game& game);

// Whether it has moves or a start of its own. A row of a table of results has neither.
bool has_play(const Game& game);

// Of the start and the moves, whatever a FEN's counters say: what all copies of a game share. A game without
// play has only its identity.
std::uint64_t play_key(const Game& game);

std::optional<std::uint64_t> player_key(const Game& game, Color side);  // In any letter case.

}  // namespace plypipe::select
