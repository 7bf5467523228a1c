#include "chess/exchange.hpp"
#include "engine/engine.hpp"

namespace plypipe::engine {
namespace {

int greed(const Position& position, Move move) {
  constexpr int kMate = 10'000;
  return is_checkmate(after(position, move)) ? kMate : material_won(position, move);
}

// Draws one of the moves that have the most merit.
class OnePlyEngine : public Engine {
 public:
  using Merit = int (*)(const Position&, Move);

  OnePlyEngine(std::string_view name, Merit merit) : name_(name), merit_(merit) {}

  std::string name() const override { return name_; }
  void new_game() override { own_random_ = Random(Seed{}); }

  Answer think(const Request& request, SearchControl&) override {
    std::vector<Move> best;
    int most = 0;
    for (const Move move : request.candidates) {
      const int merit = merit_(request.game.now, move);
      if (merit > most) {
        most = merit;
        best.clear();
      }
      if (merit == most) best.push_back(move);
    }
    const Move move = best[(request.random != nullptr ? *request.random : own_random_).below(best.size())];
    return {.move = move, .ranked = {{move}}};
  }

 private:
  std::string name_;
  Merit merit_;
  Random own_random_{Seed{}};
};

}  // namespace

std::unique_ptr<Engine> built_in_engine(std::string_view name) {
  if (name == "random") return std::make_unique<OnePlyEngine>(name, [](const Position&, Move) { return 0; });
  if (name == "greedy") return std::make_unique<OnePlyEngine>(name, greed);
  return nullptr;
}

}  // namespace plypipe::engine
