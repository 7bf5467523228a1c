#include "review/moves.hpp"

#include <utility>

namespace plypipe::review {
namespace {

constexpr double kSuspectLoss = kInaccuracy / 2;

std::vector<MoveReview> confirm_suspects(const Game& game, std::span<std::optional<Eval>> evals,
                                         std::optional<Color> side, Judge& judge) {
  std::vector<MoveReview> reviews(game.moves.size());
  std::vector<bool> confirmed(evals.size());  // By the plies played: a position has had its own deep search.
  confirmed.back() = !has_legal_move(game.final_position());
  // A corrected eval may make the move before it suspect.
  for (bool corrected = true; std::exchange(corrected, false);) {
    History so_far{game.start};
    for (std::size_t i = 0; i < game.moves.size(); so_far.play(game.moves[i++])) {
      const Color mover = so_far.now.mover();
      if (confirmed[i] || !evals[i] || !evals[i + 1] || mover != side.value_or(mover)) continue;
      const MoveQuality quick = quality_between(*evals[i], *evals[i + 1], mover);
      if (quick.loss < kSuspectLoss && quick.judgment == Judgment::None) continue;
      confirmed[i] = corrected = true;
      const auto& verdict = reviews[i].verdict = judge.confirm(so_far, game.moves[i]);
      if (!verdict) continue;
      evals[i] = verdict->best.score.for_white(mover);
      if (!confirmed[i + 1]) evals[i + 1] = verdict->played.score.for_white_after_move(mover);
    }
  }
  return reviews;
}

}  // namespace

std::vector<MoveReview> review_moves(const Game& game, std::span<std::optional<Eval>> evals,
                                     const ReviewScope& scope, Judge& judge, Peers& peers) {
  std::vector<MoveReview> reviews = confirm_suspects(game, evals, scope.side, judge);
  std::array ratings{scope.rating, scope.rating};
  History so_far{game.start};
  for (std::size_t i = 0; i < game.moves.size(); so_far.play(game.moves[i++])) {
    const Color mover = so_far.now.mover();
    MoveReview& review = reviews[i];
    if (mover != scope.side.value_or(mover) || (!review.is_bad() && !scope.in_full(i))) continue;
    if (!review.verdict) review.verdict = judge.weigh(so_far, game.moves[i]);
    if (!ratings[mover]) ratings[mover] = peers.rating_of(game, mover);
    review.rating = ratings[mover];
    if (review.verdict) review.peers = peers.play(game, so_far, *review.rating, *review.verdict, judge);
  }
  return reviews;
}

}  // namespace plypipe::review
