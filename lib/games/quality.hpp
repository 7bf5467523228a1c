#pragma once

#include <array>
#include <cmath>
#include <optional>

#include "games/game.hpp"

namespace plypipe::inline games {

enum class Judgment : std::uint8_t { None, Inaccuracy, Mistake, Blunder };
inline constexpr std::array<std::string_view, 4> kJudgmentNames{"", "inaccuracy", "mistake", "blunder"};

// All of these follow Lichess. Evals are capped at 1,000, which is also what a mate counts as.

inline constexpr double kInaccuracy = 5;  // The least loss that is judged, unless a mate is involved.

inline constexpr double kChancesSlope = 0.00368208;
// Winning chances from -1 to 1.
inline double chances_of(double centipawns) { return std::tanh(kChancesSlope * centipawns / 2); }

struct MoveQuality {
  int centipawn_loss;
  double loss;  // Of the mover's winning chances, which run from 0 to 100.
  Judgment judgment;

  double accuracy() const;  // From 0 to 100.
};

MoveQuality quality_between(Eval before, Eval after, Color mover);

// Nothing without the evals before and after the move. The only legal move gets no judgment.
std::optional<MoveQuality> quality_of(const Game& game, std::size_t index);

// Of each side's whole play, by colour. Nothing if an eval within the game is missing.
std::array<std::optional<double>, 2> accuracy_of(const Game& game);

}  // namespace plypipe::inline games
