#include "search/tree.hpp"

#include <algorithm>

#include "chess/exchange.hpp"
#include "chess/outcome.hpp"
#include "search/move_picker.hpp"
#include "search/score.hpp"

namespace plypipe::search {
namespace {

constexpr int kFiftyMoves = 100;  // In plies.
constexpr std::uint64_t kNodesBetweenStopChecks = 512;

// `shortfall` is how far the evaluation is below alpha, and `tried` the number of moves before this one.
bool is_worth_trying(const Position& position, Move move, MoverValue shortfall, int tried, Move last_move) {
  constexpr MoverValue kMargin = 200;
  const bool recapture = last_move && move.to() == last_move.to();
  if (recapture || move.kind() == Move::Promotion || checks_directly(position, move)) return true;
  return tried < 3 && exchange_reaches(position, move, shortfall >= kMargin ? 1 : -50);
}

}  // namespace

SearchTree::SearchTree(const value::QuantisedNetwork& network, TranspositionTable& table,
                       const Margins& margins)
    : margins_(margins), table_(table), network_(network, kMostPlies + 1) {
  for (Frame& each : frames_) each.continuation = history_.after(each.position, Move{});
}

void SearchTree::set_root(const History& game, std::uint64_t node_limit, std::function<bool()> must_stop) {
  const Position& position = game.now;
  keys_.assign(game.repetitions.keys().begin(), game.repetitions.keys().end());
  root_index_ = static_cast<int>(keys_.size()) - 1;

  Frame& root = frame(0);
  root.position = position;
  root.key = keys_.back();
  root.correction = corrections_.entry(position);
  root.in_check = position.in_check();
  root.reversible_plies = root_index_;
  network_.set(0, root.position);
  keys_.resize(keys_.size() + kMostPlies);

  nodes_ = 0;
  deepest_ply_ = 0;
  node_limit_ = node_limit;
  must_stop_ = std::move(must_stop);
  stopped_ = false;
}

void SearchTree::play(int ply, Move move) {
  Frame &from = frame(ply), &to = frame(ply + 1);
  to.position = from.position;
  if (move)
    to.position.play(move);
  else
    to.position.pass();
  to.key = updated_key(from.key, from.position, to.position);
  table_.prefetch(to.key);
  to.correction = corrections_.entry(to.position);
  to.correction.prefetch();

  from.played = move;
  from.continuation = history_.after(from.position, move);
  to.in_check = to.position.in_check();
  to.reversible_plies = move && to.position.halfmove_clock() > 0 ? from.reversible_plies + 1 : 0;
  to.double_extensions = from.double_extensions;
  to.line_length = 0;
  keys_[root_index_ + ply + 1] = to.key;
  network_.set(ply + 1, to.position);
  deepest_ply_ = std::max(deepest_ply_, ply + 1);

  const std::uint64_t count = nodes() + 1;  // Only this thread writes, so no locked addition is needed.
  nodes_.store(count, std::memory_order_relaxed);
  if (count % kNodesBetweenStopChecks == 0 || count == node_limit_) stopped_ = stopped_ || must_stop_();
}

bool SearchTree::is_draw(int ply) {
  const Frame& here = frame(ply);
  const Position& position = here.position;
  if (position.halfmove_clock() >= kFiftyMoves) return !is_checkmate(position);
  if ((position.pieces(Pawn) | position.pieces(Rook) | position.pieces(Queen)) == 0 &&
      is_insufficient_material(position))
    return true;
  // What can be repeated once within the search can be repeated again. The game itself needs three times.
  int repeats = 0;
  for (int back = 4; back <= here.reversible_plies; back += 2)
    if (keys_[root_index_ + ply - back] == here.key && (back < ply || ++repeats == 2)) return true;
  return false;
}

MoverValue SearchTree::raw_eval(int ply, const TTEntry& known) {
  if (known.eval != kNoScore) return known.eval;
  const MoverValue value = with_endgame_rules(frame(ply).position, network_.centipawns_for_mover(ply));
  return margins_.endings != 0 ? with_known_endings(frame(ply).position, value) : value;
}

// A lead fades as the fifty-move draw comes near, which makes the leader look for progress.
MoverValue SearchTree::corrected(int ply, MoverValue raw) {
  const Position& position = frame(ply).position;
  const int clock = std::min(position.halfmove_clock(), kFiftyMoves);
  return raw - std::clamp(raw, -1000, 1000) * clock / (2 * kFiftyMoves) + frame(ply).correction.correction();
}

QuietContext SearchTree::quiet_context(int ply, Bitboard threatened) {
  return {threatened,
          {frame(ply - 1).continuation, frame(ply - 2).continuation, frame(ply - 4).continuation}};
}

void SearchTree::extend_line(int ply, Move move) {
  Frame& here = frame(ply);
  const Frame& next = frame(ply + 1);
  here.line[0] = move;
  std::copy_n(next.line.begin(), next.line_length, here.line.begin() + 1);
  here.line_length = next.line_length + 1;
}

// At the leaves only captures, promotions and answers to check are searched, until the position is quiet
// enough for the network to judge.

MoverValue SearchTree::quiesce(int ply, MoverValue alpha, MoverValue beta) {
  if (stopped_ || is_draw(ply)) return kDraw;
  Frame& here = frame(ply);
  const Position& position = here.position;
  if (ply >= kMostPlies - 1) return raw_eval(ply, {});
  const TTEntry known = table_.find(here.key, ply);
  if (beta == alpha + 1 && known.settles(beta)) return known.score;

  // Out of check, the mover may decline every capture.
  MoverValue best = -kInfinite, raw = kNoScore;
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
    const MoverValue score = -quiesce(ply + 1, -beta, -alpha);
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
