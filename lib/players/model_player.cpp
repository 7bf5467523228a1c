#include "players/model_player.hpp"

#include "games/game.hpp"

namespace plypipe {

std::vector<Ranking> rank_one_by_one(const Game& record, std::span<const std::size_t> plies,
                                     const std::function<Ranking(const GameSoFar&)>& rank) {
  std::vector<Ranking> rankings;
  GameSoFar game{record.start};
  for (const std::size_t ply : plies) {
    while (game.moves.size() < ply) game.play(record.moves[game.moves.size()]);
    rankings.push_back(rank(game));
  }
  return rankings;
}

std::vector<Ranking> ModelPlayer::rank_game(const Game& record, std::span<const std::size_t> plies,
                                            const GoLimits& limits) {
  return rank_one_by_one(record, plies, [&](const GameSoFar& game) { return rank(game, limits, &record); });
}

}  // namespace plypipe
