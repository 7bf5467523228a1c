#pragma once

#include <memory>
#include <string>
#include <vector>

#include "players/model_player.hpp"
#include "uci/engine_client.hpp"

namespace plypipe {

// Whatever can be asked for its choice of moves. One thread uses it at a time.
class MoveRanker {
 public:
  virtual ~MoveRanker() = default;

  virtual void new_game() = 0;
  // As ModelPlayer::rank_game. May throw EngineFailure; a new game can be tried after that.
  virtual std::vector<Ranking> rank_game(const Game& record, std::span<const std::size_t> plies) = 0;
};

// Ranks its best move, and others if the setup asks for MultiPV.
std::unique_ptr<MoveRanker> engine_ranker(const EngineSetup& setup, const SearchLimits& limits);

// Throws UsageError for an option that the model does not have.
std::unique_ptr<MoveRanker> model_ranker(const std::string& model, const std::vector<OptionSetting>& options,
                                         const SearchLimits& limits);

}  // namespace plypipe
