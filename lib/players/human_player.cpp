#include "players/human_player.hpp"

#include <algorithm>
#include <cmath>

#include "base/version.hpp"
#include "nn/draw.hpp"
#include "players/dice.hpp"
#include "players/role.hpp"
#include "policy/finisher.hpp"
#include "policy/tree.hpp"

namespace plypipe {
namespace {

// Moves this much less likely than the likeliest are never drawn. The model cannot rule a move out, and the
// sum of many such doubts would be a senseless move every game.
constexpr float kLeastOdds = 0.02F;

// Intuition alone does not reach the highest ratings, so from here on each 100 points double a short search.
constexpr int kCalculatingRating = 2000;

std::uint64_t nodes_for(std::optional<int> rating) {
  return rating && *rating > kCalculatingRating
             ? std::lround(std::exp2((*rating - kCalculatingRating) / 100.0))
             : 1;
}

class HumanPlayer : public ModelPlayer {
 public:
  explicit HumanPlayer(policy::Model model) : model_(std::move(model)) {}

  std::string name() const override {
    const auto player = model_.own.player;
    return "plypipe " + (player ? "as " + model_.roster.names()[*player] : "human") + ' ' +
           std::string(kVersion);
  }

  void declare_options(OptionTable& options) override {
    role_.declare_options(options);
    dice_.declare_options(options);
    options.check("Search", searches_);
  }

  void new_game() override { dice_.new_game(); }

  MoveChoice think(const MoveRequest& request, ThinkingLink& link) override {
    const policy::Scene& scene = predictor_.follow(request.game);
    const bool only_asks = request.limits.nodes == 1 && dice_.temperature() == 0;
    if (!only_asks && policy::Finisher::is_needed(scene)) return {finisher_.choose(request, link)};

    const policy::Conditions conditions = role_.in_play();
    GoLimits limits = request.limits;
    if (!searches_) limits.nodes = std::min(limits.nodes.value_or(UINT64_MAX), nodes_for(conditions.rating));
    policy::Tree tree(predictor_, scene, conditions, request.candidates);
    tree.grow(limits, request.asked, link);

    const Move move = choose(tree.verdicts(), request.game);
    if (!only_asks && policy::Finisher::throws_win_away(scene, move))
      return {finisher_.choose(request, link)};
    const Thought thought = tree.thought(move);
    link.report(thought);
    return {move, thought.line.size() > 1 ? thought.line[1] : Move{}};
  }

  Ranking rank(const GameSoFar& game, const GoLimits& limits, const Game* record) override {
    const policy::Scene& scene = predictor_.follow(game);
    const auto conditions = record != nullptr ? role_.in_record(*record, game.now.mover()) : role_.in_play();
    policy::Tree tree(predictor_, scene, conditions, {});
    ThinkingLink link;
    if (searches_) tree.grow(limits, std::chrono::steady_clock::now(), link);
    Ranking ranking;
    for (const auto& verdict : tree.verdicts()) ranking.moves.push_back({verdict.move, verdict.share});
    return ranking;
  }

  std::vector<Ranking> rank_game(const Game& record, std::span<const std::size_t> plies,
                                 const GoLimits& limits) override {
    if (searches_) return ModelPlayer::rank_game(record, plies, limits);
    const std::array conditions{role_.in_record(record, White), role_.in_record(record, Black)};
    std::vector<Ranking> rankings;
    predictor_.predict_game(record, plies, conditions, [&](auto moves, auto log_probabilities) {
      std::vector<RankedMove>& ranked = rankings.emplace_back().moves;
      ranked.reserve(moves.size());
      for (const Move move : moves)
        ranked.push_back({move, std::exp(double{log_probabilities[ranked.size()]})});
      std::sort(ranked.begin(), ranked.end(), [](const RankedMove& a, const RankedMove& b) {
        return *a.probability != *b.probability ? *a.probability > *b.probability
                                                : a.move.bits() < b.move.bits();
      });
    });
    return rankings;
  }

 private:
  Move choose(const std::vector<policy::Tree::Verdict>& verdicts, const GameSoFar& game) {
    std::vector<float> logits;
    logits.reserve(verdicts.size());
    for (const auto& verdict : verdicts)
      logits.push_back(verdict.refuted || verdict.share < kLeastOdds * verdicts.front().share
                           ? -HUGE_VALF
                           : std::log(verdict.share));
    Random random = dice_.throw_for(game);
    return verdicts[draw(logits, dice_.temperature(), random)].move;
  }

  policy::Model model_;
  policy::Predictor predictor_{model_};
  policy::Finisher finisher_{model_.value};
  Role role_{model_};
  Dice dice_{0.7, 0};
  bool searches_ = false;
};

}  // namespace

std::unique_ptr<ModelPlayer> make_human_player(policy::Model model) {
  return std::make_unique<HumanPlayer>(std::move(model));
}

}  // namespace plypipe
