#include "analysis/move_ranker.hpp"
#include "base/text.hpp"
#include "chess/move_text.hpp"

namespace plypipe {
namespace {

class EngineRanker : public MoveRanker {
 public:
  EngineRanker(const EngineSetup& setup, const SearchLimits& limits) : engine_(setup), limits_(limits) {
    for (const auto& [name, value] : setup.options)
      if (equal_ignoring_case(name, "MultiPV")) lines_ = parse_number<std::size_t>(value).value_or(1);
  }

  void new_game() override { engine_.new_game(); }

  // The move that it plays comes first, though a weakened engine may have scored others higher.
  std::vector<Ranking> rank_game(const Game& record, std::span<const std::size_t> plies) override {
    return rank_one_by_one(record, plies, [this](const GameSoFar& game) { return rank(game); });
  }

 private:
  Ranking rank(const GameSoFar& game) {
    const SearchReport report = engine_.search(game, limits_);
    const Move best = find_uci_move(game.now, report.best_move());
    Ranking ranking = {.unmasked = {{report.best_move(), static_cast<bool>(best)}}};
    if (!best) return ranking;

    ranking.moves.push_back({best});
    for (const ScoredMove& line : report.best_lines(lines_)) {
      const Move move = find_uci_move(game.now, line.move);
      if (move && move != best && ranking.moves.size() < lines_) ranking.moves.push_back({move});
    }
    return ranking;
  }

  EngineClient engine_;
  SearchLimits limits_;
  std::size_t lines_ = 1;
};

}  // namespace

std::unique_ptr<MoveRanker> engine_ranker(const EngineSetup& setup, const SearchLimits& limits) {
  return std::make_unique<EngineRanker>(setup, limits);
}

}  // namespace plypipe
