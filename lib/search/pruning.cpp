// Where the search spends less than its depth, or more. Margins are in centipawns.

#include <algorithm>
#include <cmath>

#include "chess/exchange.hpp"
#include "search/move_picker.hpp"
#include "search/tree.hpp"

namespace plypipe::search {
namespace {

constexpr int kWholePly = 1024;  // Reductions are summed in fractions of a ply.

const auto kLogarithms = [] {
  std::array<int, 64> scaled{};
  for (std::size_t n = 1; n < scaled.size(); ++n) scaled[n] = static_cast<int>(21 * std::log(n));
  return scaled;
}();

int usual_reduction(const Margins& margins, int depth, int number) {
  return margins.reduction + kLogarithms[std::min(depth, 63)] * kLogarithms[std::min(number, 63)];
}

// With only pawns, having to move is often a burden, and a pass proves nothing.
bool has_pieces(const Position& position) {
  return (position.pieces(position.mover()) & ~position.pieces(Pawn) & ~position.pieces(King)) != 0;
}

}  // namespace

MoverValue SearchTree::score_without_moves(const Node& node) {
  if (node.principal() || node.excluded || frame(node.ply).in_check || is_mate(node.beta)) return kNoScore;
  // Reverse futility: so far ahead that a few plies will not change it.
  const MoverValue lead = node.estimate - node.beta;
  if (node.depth <= 8 && !is_mate(node.estimate) &&
      lead >= margins_.reverse_futility * (node.depth - int{node.improving}) + 10)
    return node.beta + lead / 2;
  const MoverValue score = null_move_score(node);
  return score != kNoScore ? score : probcut_score(node);
}

// If a capture beats beta by far in a shallow search, it will beat it in a full one.
MoverValue SearchTree::probcut_score(const Node& node) {
  const MoverValue bar = node.beta + margins_.probcut;
  if (margins_.probcut == 0 || node.depth < 5 ||
      (node.known.depth >= node.depth - 3 && node.known.score < bar))
    return kNoScore;
  const Frame& here = frame(node.ply);
  const QuietContext context = quiet_context(node.ply, 0);
  MovePicker picker(here.position, history_, context, Move{}, Move{});
  picker.skip_quiet_moves();
  while (const Move move = picker.next()) {
    if (!exchange_reaches(here.position, move, std::max((bar - here.eval) / 2, 0)) ||
        !here.position.keeps_king_safe(move))
      continue;
    play(node.ply, move);
    MoverValue score = -quiesce(node.ply + 1, -bar, 1 - bar);
    if (score >= bar) score = -search(node.ply + 1, node.depth - 4, -bar, 1 - bar, Expect::All);
    if (stopped_) return kDraw;
    if (score < bar) continue;
    table_.store(here.key, node.ply,
                 {move, score, node.raw_eval, node.depth - 3, Lower, node.known.was_principal});
    return score;
  }
  return kNoScore;
}

// If even a pass keeps the score above beta, some move will.
MoverValue SearchTree::null_move_score(const Node& node) {
  const Frame& here = frame(node.ply);
  if (node.depth < 3 || node.estimate < node.beta || !frame(node.ply - 1).played ||
      !has_pieces(here.position))
    return kNoScore;
  const int depth = node.depth - 4 - node.depth / 4 - std::min((node.estimate - node.beta) / 200, 3);
  play(node.ply, Move{});
  const MoverValue score = -search(node.ply + 1, depth, -node.beta, 1 - node.beta, Expect::All);
  if (score < node.beta) return kNoScore;
  return is_win(score) ? node.beta : score;
}

SearchTree::Verdict SearchTree::judge(const Node& node, const Candidate& candidate) {
  const Frame& here = frame(node.ply);
  const Position& position = here.position;
  if (!has_pieces(position)) return Verdict::Search;
  const auto unless_it_loses = [&](int margin) {
    return exchange_reaches(position, candidate.move, -margin) ? Verdict::Search : Verdict::Skip;
  };
  if (candidate.noisy || checks_directly(position, candidate.move))
    return unless_it_loses(margins_.capture_loss * node.depth +
                           (candidate.noisy ? candidate.history / 64 : 0));

  // Late-move pruning.
  if (candidate.number > (4 + node.depth * node.depth) / (node.improving ? 1 : 2))
    return Verdict::SkipAllQuiet;
  const int depth = std::max(
      node.depth -
          (usual_reduction(margins_, node.depth, candidate.number) - candidate.history / 12) / kWholePly,
      0);
  // Futility: so far behind that a quiet move will not catch up.
  if (!here.in_check && depth <= 8 && here.eval + 120 + margins_.futility * depth <= node.alpha)
    return Verdict::SkipAllQuiet;
  if (node.depth <= 4 && candidate.history < -5000 * node.depth) return Verdict::Skip;
  return unless_it_loses(25 * depth * depth);
}

// The table's move is singular, and worth a deeper look, if all the others fall well short of its score.
SearchTree::Extension SearchTree::singular_extension(const Node& node) {
  const TTEntry& known = node.known;
  if (node.depth < 6 || known.depth < node.depth - 3 || (known.bound & Lower) == 0 || is_mate(known.score) ||
      node.ply >= 2 * root_depth_)
    return {};
  const MoverValue bar = known.score - 3 * node.depth / 2;
  const Expect expect = node.principal() ? Expect::All : node.expect;
  const MoverValue others = search(node.ply, (node.depth - 1) / 2, bar - 1, bar, expect, known.move);
  if (others < bar) {
    const bool by_far = !node.principal() && others < bar - 25 && frame(node.ply).double_extensions < 6;
    return {by_far ? 2 : 1};
  }
  if (bar >= node.beta) return {.cutoff = bar};  // A second move refutes the node as well.
  return {known.score >= node.beta || node.expect == Expect::Cut ? -1 : 0};
}

// Late-move reduction, in plies, of a move that has been played.
int SearchTree::reduction(const Node& node, const Candidate& candidate) {
  int amount = usual_reduction(margins_, node.depth, candidate.number) - candidate.history / 12;
  if (candidate.noisy) amount -= kWholePly;
  if (node.known.was_principal) amount -= kWholePly;
  if (node.expect == Expect::Cut) amount += 3 * kWholePly / 2;
  if (!node.improving) amount += kWholePly / 2;
  if (frame(node.ply + 1).in_check) amount -= kWholePly;
  if (candidate.move == frame(node.ply).killer) amount -= kWholePly;
  return amount / kWholePly;
}

}  // namespace plypipe::search
