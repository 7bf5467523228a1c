#pragma once

#include <array>
#include <string_view>

#include "games/game.hpp"

namespace plypipe::inline games {

// Token ids follow this order, so it must not change.
enum class Speed : std::uint8_t { Unknown, UltraBullet, Bullet, Blitz, Rapid, Classical, Correspondence };
inline constexpr std::array<std::string_view, 7> kSpeedNames{
    "unknown", "ultrabullet", "bullet", "blitz", "rapid", "classical", "correspondence"};

// Lichess's classes, by the seconds that 40 moves may take: the base time and 40 increments.
Speed speed_of(std::string_view time_control);

// From the final position, or else the termination, or else the result: a win with no other
// explanation is a resignation.
Ending ending_of(const Game& game);

// Whether either player has the title BOT, the PGN type "program", or is Lichess's own AI.
bool has_bot(const Game& game);

}  // namespace plypipe::inline games
