#include "value/search_tree.hpp"

#include <algorithm>

#include "chess/outcome.hpp"
#include "value/endgame.hpp"

namespace plypipe::search {
namespace {

constexpr int kFiftyMoves = 100;  // In plies.
constexpr std::uint64_t kNodesBetweenStopChecks = 512;

}  // namespace

SearchTree::SearchTree(const IntegerNetwork& network, TranspositionTable& table)
    : table_(table), network_(network, kMostPlies + 1) {
  for (Frame& each : frames_) each.continuation = history_.after(each.position, Move{});
}

void SearchTree::set_root(const GameSoFar& game, std::uint64_t node_limit, std::function<bool()> must_stop) {
  Position position = game.start;
  keys_.assign(1, position_key(position));
  for (const Move move : game.moves) {
    position.play(move);
    if (position.halfmove_clock() == 0) keys_.clear();
    keys_.push_back(position_key(position));
  }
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

Score SearchTree::raw_eval(int ply, const Finding& known) {
  if (known.eval != kNoScore) return known.eval;
  return with_endgame_rules(frame(ply).position, network_.centipawns_for_mover(ply));
}

// A lead fades as the fifty-move draw comes near, which makes the leader look for progress.
Score SearchTree::corrected(int ply, Score raw) {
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

}  // namespace plypipe::search
