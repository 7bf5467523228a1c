#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "uci/served_engine.hpp"

namespace plypipe {

struct Game;

struct RankedMove {
  Move move;
  std::optional<double> probability;  // Over the legal moves, from a model that has them.
};

struct Ranking {
  // Legal moves, best first. A model that searches ranks only as many as its MultiPV option asks.
  // Empty when the model cannot express the position.
  std::vector<RankedMove> moves;
  // The first choice before illegal moves are masked, from a model that can name one.
  struct Unmasked {
    std::string text;
    bool legal;
  };
  std::optional<Unmasked> unmasked;
};

// A model of any kind, ready to play over UCI or to be scored on games. One thread uses it at a time.
class ModelPlayer : public ServedEngine {
 public:
  // The position must have a legal move. A model that does not search ignores `limits`. `record` is the
  // game that the position comes from, or null; it is there for the players and ratings, not the moves.
  virtual Ranking rank(const GameSoFar& game, const GoLimits& limits, const Game* record) = 0;
  // Ranks the positions after each of so many plies, which rise. A model may do several at once.
  virtual std::vector<Ranking> rank_game(const Game& record, std::span<const std::size_t> plies,
                                         const GoLimits& limits);
};

std::vector<Ranking> rank_one_by_one(const Game& record, std::span<const std::size_t> plies,
                                     const std::function<Ranking(const GameSoFar&)>& rank);

// Opens a model file, a model folder, or a shipped model by its name. Throws Error.
std::unique_ptr<ModelPlayer> open_player(const std::string& model);

}  // namespace plypipe
