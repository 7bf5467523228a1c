// At the leaves only captures, promotions and answers to check are searched, until the position is quiet
// enough for the network to judge.

#include <algorithm>

#include "chess/exchange.hpp"
#include "value/move_picker.hpp"
#include "value/search_tree.hpp"

namespace plypipe::search {
namespace {

// `shortfall` is how far the evaluation is below alpha, and `tried` the number of moves before this one.
bool is_worth_trying(const Position& position, Move move, Score shortfall, int tried, Move last_move) {
  constexpr Score kMargin = 200;
  const bool recapture = last_move && move.to() == last_move.to();
  if (recapture || move.kind() == Move::Promotion || checks_directly(position, move)) return true;
  return tried < 3 && exchange_reaches(position, move, shortfall >= kMargin ? 1 : -50);
}

}  // namespace

Score SearchTree::quiesce(int ply, Score alpha, Score beta) {
  if (stopped_ || is_draw(ply)) return kDraw;
  Frame& here = frame(ply);
  const Position& position = here.position;
  if (ply >= kMostPlies - 1) return raw_eval(ply, {});
  const Finding known = table_.find(here.key, ply);
  if (beta == alpha + 1 && known.settles(beta)) return known.score;

  // Out of check, the mover may decline every capture.
  Score best = -kInfinite, raw = kNoScore;
  if (!here.in_check) {
    raw = raw_eval(ply, known);
    here.eval = corrected(ply, raw);
    best = known.settles(here.eval) && !is_mate(known.score) ? known.score : here.eval;
    if (best >= beta) {
      if (known.eval == kNoScore) table_.store(here.key, ply, {.eval = raw});
      return best;
    }
    alpha = std::max(alpha, best);
  }

  const QuietContext context = quiet_context(ply, 0);
  const bool hint_fits = here.in_check || is_noisy(position, known.move);
  MovePicker picker(position, history_, context, hint_fits ? known.move : Move{}, Move{});
  if (!here.in_check) picker.skip_quiet_moves();
  Move best_move{};
  int tried = 0;
  while (const Move move = picker.next()) {
    if (!is_loss(best) && picker.reached_losing_captures()) break;
    if (!here.in_check && !is_worth_trying(position, move, alpha - here.eval, tried, frame(ply - 1).played))
      continue;
    if (!position.keeps_king_safe(move)) continue;
    ++tried;
    play(ply, move);
    const Score score = -quiesce(ply + 1, -beta, -alpha);
    if (stopped_) return kDraw;
    best = std::max(best, score);
    if (!is_loss(best)) picker.skip_quiet_moves();
    if (score <= alpha) continue;
    best_move = move;
    extend_line(ply, move);
    if (score >= beta) break;
    alpha = score;
  }

  if (best == -kInfinite) return mated_at(ply);
  table_.store(here.key, ply, {best_move, best, raw, 0, best >= beta ? Lower : Upper, known.was_principal});
  return best;
}

}  // namespace plypipe::search
