#include "players/players.hpp"
#include "search/search.hpp"
#include "value/network.hpp"

namespace plypipe::players {
namespace {

class ValueEngine : public engine::Engine {
 public:
  explicit ValueEngine(std::shared_ptr<const value::QuantisedNetwork> network)
      : network_(std::move(network)) {
    options().spin("Threads", 1, engine::kThreadsRange,
                   [this](int threads) { search_.set_threads(threads); });
    options().spin("Hash", search::Search::kDefaultHashMegabytes, engine::kHashRange,
                   [this](int megabytes) { search_.set_hash(megabytes); });
    options().button("Clear Hash", [this] { search_.forget(); });
    options().spin("MultiPV", lines_, {1, 256});
    options().text("Margins", "", [this](std::string_view changes) { search_.set_margins(changes); });
  }

  std::string name() const override { return "plypipe"; }
  void new_game() override { search_.forget(); }

  engine::Answer think(const engine::Request& request, engine::SearchControl& control) override {
    const std::vector<engine::SearchInfo> lines = search_.search(request, lines_, control);
    const std::vector<Move>& best = lines.front().line;
    engine::Answer answer{best[0], best.size() > 1 ? best[1] : Move{}, control.score};
    for (const engine::SearchInfo& info : lines)
      answer.ranked.push_back({.move = info.line.front(), .score = info.score});
    answer.ranked.front().score = answer.score;
    answer.line = best;
    return answer;
  }

 private:
  std::shared_ptr<const value::QuantisedNetwork> network_;
  search::Search search_{*network_};
  int lines_ = 1;
};

}  // namespace

engine::Factory open_value(const Safetensors& file) {
  return [network = std::make_shared<const value::QuantisedNetwork>(value::read_value_network(file))] {
    return std::make_unique<ValueEngine>(network);
  };
}

}  // namespace plypipe::players
