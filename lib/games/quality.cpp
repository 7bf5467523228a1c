#include "games/quality.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "chess/movegen.hpp"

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
  double winning_chances() const { return chances_of(centipawns); }
  double percent() const { return 100 / (1 + std::exp(-kChancesSlope * capped())); }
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

Color mover_at(const Game& game, std::size_t index) {
  return index % 2 == 0 ? game.start.mover() : ~game.start.mover();
}

// Of the position after so many plies.
std::optional<Eval> eval_after(const Game& game, std::size_t plies) {
  if (plies == 0)
    return game.start.same_placement_and_rights(Position()) ? std::optional(kEvalOfStart) : std::nullopt;
  const auto eval = game.evals[plies - 1];
  return !eval && plies == game.moves.size() && is_checkmate(game.final_position()) ? kMated : eval;
}

bool is_forced(const Game& game, std::size_t index) {
  Position position = game.start;
  for (const Move move : std::span(game.moves).first(index)) position.play(move);
  return legal_moves(position).size() == 1;
}

double deviation_of(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / count);
}

}  // namespace

double MoveQuality::accuracy() const {
  return std::clamp(103.1668100711649 * std::exp(-0.04354415386753951 * loss) - 3.166924740191411 + 1, 0.0,
                    100.0);
}

MoveQuality quality_between(Eval before, Eval after, Color mover) {
  const Outlook was(before, mover), is(after, mover);
  if (was.capped() <= is.capped() && !was.is_mate() && !is.is_mate()) return {0, 0, Judgment::None};
  return {std::max(was.capped() - is.capped(), 0), std::max(was.percent() - is.percent(), 0.0),
          judge(was, is)};
}

std::optional<MoveQuality> quality_of(const Game& game, std::size_t index) {
  if (game.evals.empty()) return std::nullopt;
  const auto before = eval_after(game, index), after = eval_after(game, index + 1);
  if (!before || !after) return std::nullopt;
  MoveQuality quality = quality_between(*before, *after, mover_at(game, index));
  if (quality.judgment != Judgment::None && is_forced(game, index)) quality.judgment = Judgment::None;
  return quality;
}

std::array<std::optional<double>, 2> accuracy_of(const Game& game) {
  if (game.evals.empty()) return {};
  const std::size_t first = eval_after(game, 0) ? 0 : 1;
  const std::size_t last = game.moves.size() - (eval_after(game, game.moves.size()) ? 0 : 1);
  std::vector<double> chances;  // White's, from `first` plies to `last`.
  for (std::size_t plies = first; plies <= last; ++plies) {
    const auto eval = eval_after(game, plies);
    if (!eval) return {};
    const Color last_mover = ~mover_at(game, plies);
    const double own = Outlook(*eval, last_mover).percent();
    chances.push_back(last_mover == White ? own : 100 - own);
  }

  struct Sums {
    double moves = 0, weights = 0, weighted = 0, reciprocals = 0;
  };
  std::array<Sums, 2> sums;
  const std::size_t window = std::clamp<std::size_t>(game.moves.size() / 10, 2, 8);
  for (std::size_t ply = 1; ply < chances.size(); ++ply) {
    const Color mover = mover_at(game, first + ply - 1);
    const double fall = (chances[ply - 1] - chances[ply]) * (mover == White ? 1 : -1);
    const double accuracy = MoveQuality{.loss = std::max(fall, 0.0)}.accuracy();
    const auto around = std::span(chances).subspan(std::max(ply + 1, window) - window, window);
    const double weight = std::clamp(deviation_of(around), 0.5, 12.0);
    Sums& own = sums[mover];
    own = {own.moves + 1, own.weights + weight, own.weighted + weight * accuracy,
           own.reciprocals + 1 / std::max(accuracy, 1.0)};
  }
  std::array<std::optional<double>, 2> accuracies;
  for (const Color side : {White, Black})
    if (const Sums& own = sums[side]; own.moves > 0)
      accuracies[side] = (own.weighted / own.weights + own.moves / own.reciprocals) / 2;
  return accuracies;
}

}  // namespace plypipe::inline games
