#include "analysis/move_ranker.hpp"

namespace plypipe {
namespace {

class ModelRanker : public MoveRanker {
 public:
  ModelRanker(const std::string& model, const std::vector<OptionSetting>& options, const SearchLimits& limits)
      : player_(open_player(model)),
        limits_{.depth = limits.depth, .nodes = limits.nodes, .move_time = limits.move_time} {
    OptionTable table;
    player_->declare_options(table);
    try {
      for (const auto& [name, value] : options) table.set(name, value);
    } catch (const Error& error) {
      throw UsageError("--option", error.what());
    }
  }

  void new_game() override { player_->new_game(); }
  Ranking rank(const GameSoFar& game, const Game& record) override {
    return player_->rank(game, limits_, &record);
  }

 private:
  std::unique_ptr<ModelPlayer> player_;
  GoLimits limits_;
};

}  // namespace

std::unique_ptr<MoveRanker> model_ranker(const std::string& model, const std::vector<OptionSetting>& options,
                                         const SearchLimits& limits) {
  return std::make_unique<ModelRanker>(model, options, limits);
}

}  // namespace plypipe
