#pragma once

#include <array>
#include <string_view>

#include "chess/position.hpp"

namespace plypipe::inline chess {

enum class Phase : std::uint8_t { Opening, Middlegame, Endgame };
inline constexpr std::array<std::string_view, 3> kPhaseNames{"opening", "middlegame", "endgame"};

// The phase of a game that has come to this position, as Lichess divides games. It never goes back.
Phase phase_at(const Position& position, Phase so_far);

}  // namespace plypipe::inline chess
