#include "knn/counts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "chess/notation.hpp"

namespace plypipe::knn {

FirstMove first_move_of(const Game& game) {
  if (game.moves.empty()) return FirstMove{};
  const Move move = game.moves.front();
  const int promotion = move.promotion() == NoPiece ? 0 : move.promotion();
  return static_cast<FirstMove>(move.from() + 64 * uci_target(move, game.start.chess960()) +
                                4096 * promotion);
}

std::string first_move_text(FirstMove move) {
  const auto code = static_cast<unsigned>(move);
  if (code == 0) return "";
  const auto from = static_cast<Square>(code % 64), to = static_cast<Square>(code / 64 % 64);
  const auto promotion = static_cast<PieceType>(code / 4096);
  return to_uci(promotion == Pawn ? Move(from, to) : Move(from, to, promotion), false);
}

std::optional<Rating> rating_of(const Game& game, Color color) {
  const auto elo = game.elo(color);
  if (!elo || !std::in_range<Rating>(*elo)) return std::nullopt;
  return static_cast<Rating>(*elo);
}

std::optional<Cell> cell_of(const Game& game) {
  const auto white = rating_of(game, White), black = rating_of(game, Black);
  if (!white || !black) return std::nullopt;
  return Cell{first_move_of(game), game.result, *white, *black};
}

std::uint64_t total_games(const Counts& counts) {
  std::uint64_t total = 0;
  for (const Count& count : counts) total += count.games;
  return total;
}

void Counter::add(Count count) {
  counts_.push_back(count);
  // Waiting until the list has grown by half keeps the cost of merging linear.
  constexpr std::size_t kLeastBatch = 1 << 16;
  if (counts_.size() - sorted_ >= std::max(kLeastBatch, sorted_ / 2)) compact();
}

Counts Counter::finish() {
  compact();
  sorted_ = 0;
  return std::exchange(counts_, {});
}

void Counter::compact() {
  const auto by_cell = [](const Count& a, const Count& b) { return a.cell < b.cell; };
  const auto fresh = counts_.begin() + static_cast<std::ptrdiff_t>(sorted_);
  std::sort(fresh, counts_.end(), by_cell);
  std::inplace_merge(counts_.begin(), fresh, counts_.end(), by_cell);

  sorted_ = 0;
  for (const Count count : counts_) {
    if (sorted_ == 0 || counts_[sorted_ - 1].cell != count.cell) {
      counts_[sorted_++] = count;
      continue;
    }
    std::uint32_t& games = counts_[sorted_ - 1].games;
    if (count.games > std::numeric_limits<std::uint32_t>::max() - games)
      throw Error("more than 4,294,967,295 games have one pair of ratings");
    games += count.games;
  }
  counts_.resize(sorted_);
}

Counts count_games(const InputOptions& input, const Log& log) {
  Counter counter;
  std::uint64_t unrated = 0;
  const auto count = [&](const std::optional<Cell>& cell) {
    if (cell) counter.add({*cell, 1});
    unrated += cell ? 0 : 1;
    return true;
  };
  map_games<std::optional<Cell>>(input, {{.tags = false, .annotations = false}},
                                 {[](const Game& game, auto& cell, Job) { cell = cell_of(game); }, count},
                                 log);

  Counts counts = counter.finish();
  if (counts.empty()) throw Error("no game has both players' ratings, so there is nothing to learn from");
  if (unrated > 0) log.note(fmt::format("games left out for lack of a rating: {}", unrated));
  return counts;
}

}  // namespace plypipe::knn
