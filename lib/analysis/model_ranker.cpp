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
  std::vector<Ranking> rank_game(const Game& record, std::span<const std::size_t> plies) override {
    return player_->rank_game(record, plies, limits_);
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
