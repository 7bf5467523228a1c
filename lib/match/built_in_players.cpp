#include <array>

#include "chess/movegen.hpp"
#include "chess/outcome.hpp"
#include "match/player.hpp"

namespace plypipe {
namespace {

int material_won(const Position& position, Move move) {
  constexpr std::array<int, 7> kPawns = {1, 3, 3, 5, 9, 0, 0};
  if (is_checkmate(after(position, move))) return 100;
  const int promoted = move.kind() == Move::Promotion ? kPawns[move.promotion()] - 1 : 0;
  if (!position.is_capture(move)) return promoted;
  return promoted + (move.kind() == Move::EnPassant ? 1 : kPawns[position.type_on(move.to())]);
}

// Draws one of the moves that have the most merit.
class OnePlyPlayer : public Player {
 public:
  using Merit = int (*)(const Position&, Move);

  OnePlyPlayer(std::string_view name, Merit merit) : name_(name), merit_(merit) {}

  std::string name() const override { return name_; }
  bool scores_its_moves() const override { return false; }
  std::optional<int> new_game(std::optional<int>) override { return std::nullopt; }

  Turn play(const GameSoFar& game, const std::optional<ClockReading>&, Random& random) override {
    std::vector<Move> best;
    int most = 0;
    for (const Move move : legal_moves(game.now)) {
      const int merit = merit_(game.now, move);
      if (merit > most) {
        most = merit;
        best.clear();
      }
      if (merit == most) best.push_back(move);
    }
    return {.move = best[random.below(best.size())]};
  }

 private:
  std::string name_;
  Merit merit_;
};

}  // namespace

std::unique_ptr<Player> built_in_player(std::string_view name) {
  if (name == "random") return std::make_unique<OnePlyPlayer>(name, [](const Position&, Move) { return 0; });
  if (name == "greedy") return std::make_unique<OnePlyPlayer>(name, material_won);
  return nullptr;
}

}  // namespace plypipe
