#pragma once

#include <array>
#include <optional>

#include "games/game.hpp"

namespace plypipe::inline games {

enum class Judgment : std::uint8_t { None, Inaccuracy, Mistake, Blunder };
inline constexpr std::array<std::string_view, 4> kJudgmentNames{"", "inaccuracy", "mistake", "blunder"};

struct MoveQuality {
  int centipawn_loss;  // With evals capped at 1,000, which is also what a mate counts as.
  Judgment judgment;   // By Lichess's rule.
};

// Nothing without the evals before and after the move.
std::optional<MoveQuality> quality_of(const Game& game, std::size_t index);

// What a review says of a move.
struct Review {
  Judgment judgment = Judgment::None;
  Move better{};
};

}  // namespace plypipe::inline games
