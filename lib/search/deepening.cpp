#include "search/deepening.hpp"

#include <algorithm>

namespace plypipe::search {

Deepening::Deepening(SearchTree& tree, const std::vector<Move>& candidates, int lines) : tree_(tree) {
  for (const Move move : candidates) moves_.push_back({move});
  best_.assign(moves_.begin(), moves_.begin() + std::min(lines, static_cast<int>(moves_.size())));
}

// Aspiration: a narrow window around the last score is cheap, and is widened when the score falls outside.
void Deepening::search_line(std::size_t line) {
  const MoverValue expected = best_[line].score;
  MoverValue width = depth_ < 4 ? 2 * kInfinite : 16 + std::abs(expected) / 16;
  MoverValue alpha = std::max(expected - width, -kInfinite), beta = std::min(expected + width, kInfinite);
  for (int fails_high = 0;; width += width / 2) {
    const int depth = depth_ + 1 - std::min(fails_high, 2);
    const MoverValue score = tree_.search_root(std::span(moves_).subspan(line), depth, alpha, beta);
    if (tree_.stopped() || (score > alpha && score < beta)) return;
    if (score <= alpha) {
      beta = (alpha + beta) / 2;
      alpha = std::max(score - width, -kInfinite);
      fails_high = 0;
    } else {
      beta = std::min(score + width, kInfinite);
      fails_high += int{!is_mate(score)};
    }
  }
}

bool Deepening::deepen() {
  for (std::size_t line = 0; line < best_.size(); ++line) {
    search_line(line);
    if (!tree_.stopped()) continue;
    // A move that overtook the old best one before the stop is the better choice.
    if (moves_[0].move != best_[0].move || depth_ == 0) {
      const auto same = [&](const RootMove& root) { return root.move == moves_[0].move; };
      const auto old = std::find_if(best_.begin(), best_.end() - 1, same);
      std::rotate(best_.begin(), old, old + 1);
      best_[0] = moves_[0];
    }
    return false;
  }
  const auto end = moves_.begin() + static_cast<std::ptrdiff_t>(best_.size());
  std::stable_sort(moves_.begin(), end, [](const auto& a, const auto& b) { return a.score > b.score; });
  best_.assign(moves_.begin(), end);
  ++depth_;
  return true;
}

}  // namespace plypipe::search
