#include "players/value_player.hpp"

#include "base/version.hpp"
#include "chess/movegen.hpp"
#include "value/value_search.hpp"

namespace plypipe {
namespace {

class ValuePlayer : public ModelPlayer {
 public:
  explicit ValuePlayer(const ValueNetwork& network) : search_(network) {}

  std::string name() const override { return "plypipe " + std::string(kVersion); }

  void declare_options(OptionTable& options) override {
    options.spin("Threads", 1, kThreadsRange, [this](int threads) { search_.set_threads(threads); });
    options.spin("Hash", ValueSearch::kDefaultHashMegabytes, kHashRange,
                 [this](int megabytes) { search_.set_hash(megabytes); });
    options.button("Clear Hash", [this] { search_.forget(); });
    options.spin("MultiPV", lines_, {1, 256});
  }

  void new_game() override { search_.forget(); }

  MoveChoice think(const MoveRequest& request, ThinkingLink& link) override {
    const std::vector<Move> line = search_.search(request, lines_, link).front().line;
    return {line[0], line.size() > 1 ? line[1] : Move{}};
  }

  Ranking rank(const GameSoFar& game, const GoLimits& limits, const Game*) override {
    const MoveList legal = legal_moves(game.now);
    ThinkingLink link;
    Ranking ranking;
    for (const Thought& thought : search_.search({game, {legal.begin(), legal.end()}, limits}, lines_, link))
      ranking.moves.push_back({thought.line.front()});
    return ranking;
  }

 private:
  ValueSearch search_;
  int lines_ = 1;
};

}  // namespace

std::unique_ptr<ModelPlayer> make_value_player(const ValueNetwork& network) {
  return std::make_unique<ValuePlayer>(network);
}

}  // namespace plypipe
