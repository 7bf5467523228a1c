// Principal variation search: the first move of a node gets the full window, and the others only have to
// show that they are no better.

#include <algorithm>

#include "search/move_picker.hpp"
#include "search/tree.hpp"

namespace plypipe::search {

MoverValue SearchTree::search_root(std::span<RootMove> moves, int depth, MoverValue alpha, MoverValue beta) {
  const Position& position = frame(0).position;
  root_depth_ = depth;
  Node node{0, depth, alpha, beta, Expect::Principal};
  node.known.was_principal = true;
  assess(node);
  frame(0).context = node.context = quiet_context(0, attacked_squares(position, ~position.mover()));

  MoverValue best = -kInfinite;
  int number = 0;
  for (RootMove& root : moves.subspan(1)) root.score = -kInfinite;
  for (RootMove& root : moves) {
    const bool noisy = is_noisy(position, root.move);
    const int history = noisy ? 0 : history_.quiet(position, node.context, root.move);
    const std::uint64_t nodes_before = nodes();
    play(0, root.move);
    const MoverValue score = search_move(node, {root.move, ++number, noisy, history}, depth - 1);
    root.nodes += nodes() - nodes_before;
    if (stopped_) break;
    node.best = best = std::max(best, score);
    if (number > 1 && score <= node.alpha) continue;

    root.score = score;
    root.bound = score >= beta ? Lower : score > node.alpha ? Exact : Upper;
    if (score <= node.alpha) continue;
    extend_line(0, root.move);
    root.line.assign(frame(0).line.begin(), frame(0).line.begin() + frame(0).line_length);
    node.alpha = score;
    if (score >= beta) break;
  }
  std::stable_sort(moves.begin(), moves.end(),
                   [](const auto& a, const auto& b) { return a.score > b.score; });
  return best;
}

MoverValue SearchTree::search(int ply, int depth, MoverValue alpha, MoverValue beta, Expect expect,
                              Move excluded) {
  if (depth <= 0 || ply >= kMostPlies - 1) return quiesce(ply, alpha, beta);
  if (stopped_ || is_draw(ply)) return kDraw;
  // No line from here can beat a mate that is nearer to the root.
  alpha = std::max(alpha, mated_at(ply));
  beta = std::min(beta, mates_at(ply + 1));
  if (alpha >= beta) return alpha;

  const Frame& here = frame(ply);
  Node node{ply, std::min(depth, kMostDepth), alpha, beta, expect, excluded};
  if (!excluded) node.known = table_.find(here.key, ply);
  // The table knows nothing of the fifty-move count.
  if (!node.principal() && node.known.depth >= depth && node.known.settles(beta) &&
      here.position.halfmove_clock() < 90)
    return node.known.score;
  node.known.was_principal = node.known.was_principal || node.principal();

  assess(node);
  if (const MoverValue score = score_without_moves(node); score != kNoScore) return score;
  // Without a move from the table the order is poor: look less deep now, and have a move next time.
  if (!node.known.move && !excluded && expect != Expect::All && depth >= 4) --node.depth;
  return search_moves(node);
}

void SearchTree::assess(Node& node) {
  Frame& here = frame(node.ply);
  frame(node.ply + 1).killer = Move{};
  if (here.in_check) {
    here.eval = kNoScore;
    return;
  }
  if (!node.excluded) {
    node.raw_eval = raw_eval(node.ply, node.known);
    here.eval = corrected(node.ply, node.raw_eval);
    if (node.known.eval == kNoScore)
      table_.store(here.key, node.ply, {.eval = node.raw_eval, .was_principal = node.known.was_principal});
  }
  node.estimate = node.known.settles(here.eval) ? node.known.score : here.eval;
  const MoverValue last_turn = frame(node.ply - 2).eval;
  node.improving = here.eval > (last_turn != kNoScore ? last_turn : frame(node.ply - 4).eval);
}

MoverValue SearchTree::search_moves(Node& node) {
  const Frame& here = frame(node.ply);
  const Position& position = here.position;
  frame(node.ply).context = node.context =
      quiet_context(node.ply, attacked_squares(position, ~position.mover()));
  MovePicker picker(position, history_, node.context, node.known.move, here.killer);
  std::array<Move, 32> failed;
  std::size_t failures = 0;
  MoverValue best = -kInfinite;
  Move best_move{};
  int number = 0;

  while (const Move move = picker.next()) {
    if (move == node.excluded || !position.keeps_king_safe(move)) continue;
    const bool noisy = is_noisy(position, move);
    const int history =
        noisy ? history_.noisy(position, move).value() : history_.quiet(position, node.context, move);
    const Candidate candidate{move, ++number, noisy, history};

    const Verdict verdict = is_loss(best) ? Verdict::Search : judge(node, candidate);
    if (verdict == Verdict::SkipAllQuiet) picker.skip_quiet_moves();
    if (verdict != Verdict::Search) continue;

    const Extension extension = move == node.known.move ? singular_extension(node) : Extension{};
    if (extension.cutoff != kNoScore) return extension.cutoff;
    play(node.ply, move);
    frame(node.ply + 1).double_extensions += int{extension.plies > 1};
    const MoverValue score = search_move(node, candidate, node.depth - 1 + extension.plies);
    if (stopped_) return kDraw;

    node.best = best = std::max(best, score);
    if (score > node.alpha) {
      best_move = move;
      if (node.principal()) extend_line(node.ply, move);
      if (score >= node.beta) break;
      node.alpha = score;
    } else if (failures < failed.size()) {
      failed[failures++] = move;
    }
  }

  if (number == 0) return node.excluded ? node.alpha : here.in_check ? mated_at(node.ply) : kDraw;
  if (best >= node.beta) reward(node, best_move, {failed.data(), failures});
  if (!best_move && margins_.counter_bonus > 0)
    reward_last_move(node.ply, std::min(margins_.counter_bonus * node.depth, 1500));
  if (!node.excluded) record(node, best_move, best);
  return best;
}

// The move has been played. Late ones are first tried at less than `depth`.
MoverValue SearchTree::search_move(const Node& node, const Candidate& candidate, int depth) {
  const int ply = node.ply + 1;
  const MoverValue alpha = node.alpha;
  const Expect opposite = node.expect == Expect::Cut ? Expect::All : Expect::Cut;
  const bool first = candidate.number == 1;

  if (!first || !node.principal()) {
    const bool late = !first && node.depth >= 2 && depth >= 1;
    const int reduced = late ? std::clamp(depth - reduction(node, candidate), 1, depth) : depth;
    MoverValue score = -search(ply, reduced, -alpha - 1, -alpha, reduced < depth ? Expect::Cut : opposite);
    if (score > alpha && reduced < depth) {
      if (margins_.deeper > 0)
        depth += int{score > node.best + margins_.deeper + 2 * depth} - int{score < node.best + depth};
      if (reduced < depth) score = -search(ply, depth, -alpha - 1, -alpha, opposite);
    }
    if (score <= alpha || !node.principal()) return score;
  }
  return -search(ply, depth, -node.beta, -alpha, Expect::Principal);
}

void SearchTree::reward(const Node& node, Move best, std::span<const Move> failed) {
  Frame& here = frame(node.ply);
  const Position& position = here.position;
  const int bonus = std::min(250 * node.depth - 100, 2200);
  const bool quiet_best = !is_noisy(position, best);
  if (quiet_best) {
    here.killer = best;
    history_.reward_quiet(position, node.context, best, bonus);
  } else {
    history_.noisy(position, best).add(bonus);
  }
  for (const Move move : failed) {
    if (is_noisy(position, move))
      history_.noisy(position, move).add(-bonus);
    else if (quiet_best)
      history_.reward_quiet(position, node.context, move, -bonus);
  }
}

void SearchTree::reward_last_move(int ply, int bonus) {
  const Frame& before = frame(ply - 1);
  if (before.played && !is_noisy(before.position, before.played))
    history_.reward_quiet(before.position, before.context, before.played, bonus);
}

void SearchTree::record(const Node& node, Move best_move, MoverValue best) {
  const Frame& here = frame(node.ply);
  const Bound bound = best >= node.beta ? Lower : best_move ? Exact : Upper;
  const TTEntry finding{best_move, best, node.raw_eval, node.depth, bound, node.known.was_principal};
  table_.store(here.key, node.ply, finding);
  // What a capture wins is no error of the evaluation.
  const bool by_capture = best_move && is_noisy(here.position, best_move);
  if (!here.in_check && !by_capture && !is_mate(best) && finding.settles(here.eval))
    here.correction.learn(best - here.eval, node.depth);
}

}  // namespace plypipe::search
