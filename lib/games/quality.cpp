#include "games/quality.hpp"

#include <algorithm>
#include <cmath>

namespace plypipe::inline games {
namespace {

constexpr Eval kEvalOfStart{.for_white = 15};  // As Lichess has it.

// An eval as the side that makes a move sees it.
struct Outlook {
  bool mates = false, is_mated = false;
  int centipawns = 0;  // Unless it is a mate.

  Outlook(Eval eval, Color mover) {
    const int value = mover == White ? eval.for_white : -eval.for_white;
    mates = eval.is_mate() && value >= 0;  // A mate in 0 has just been given.
    is_mated = eval.is_mate() && value < 0;
    centipawns = eval.is_mate() ? 0 : value;
  }

  bool is_mate() const { return mates || is_mated; }
  int capped() const { return std::clamp(is_mate() ? (mates ? 1000 : -1000) : centipawns, -1000, 1000); }
  double winning_chances() const { return std::tanh(0.00368208 * centipawns / 2); }  // From -1 to 1.
};

// A mate that is allowed or missed counts for less if the game is decided without it.
Judgment by_margin(int centipawns) {
  return centipawns > 999 ? Judgment::Inaccuracy : centipawns > 700 ? Judgment::Mistake : Judgment::Blunder;
}

Judgment judge(Outlook before, Outlook after) {
  if (before.mates) return after.mates ? Judgment::None : by_margin(after.centipawns);
  if (before.is_mated || after.mates) return Judgment::None;
  if (after.is_mated) return by_margin(-before.centipawns);
  const double lost = before.winning_chances() - after.winning_chances();
  return static_cast<Judgment>(int{lost >= 0.1} + int{lost >= 0.2} + int{lost >= 0.3});
}

}  // namespace

std::optional<MoveQuality> quality_of(const Game& game, std::size_t index) {
  if (game.evals.empty()) return std::nullopt;
  std::optional<Eval> before = index > 0 ? game.evals[index - 1] : std::nullopt, after = game.evals[index];
  if (index == 0 && game.start.same_placement_and_rights(Position())) before = kEvalOfStart;
  if (!after && index + 1 == game.moves.size() && is_checkmate(game.final_position())) after = kMated;
  if (!before || !after) return std::nullopt;

  const Color mover = index % 2 == 0 ? game.start.mover() : ~game.start.mover();
  const Outlook was(*before, mover), is(*after, mover);
  return MoveQuality{std::max(was.capped() - is.capped(), 0), judge(was, is)};
}

}  // namespace plypipe::inline games
