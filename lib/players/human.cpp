#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "chess/notation.hpp"
#include "nn/softmax.hpp"
#include "players/manners.hpp"
#include "players/persona.hpp"
#include "players/players.hpp"
#include "players/sampler.hpp"
#include "policy/finisher.hpp"
#include "policy/mcts.hpp"

namespace plypipe::players {
namespace {

// How a version of the policy draws its moves.
struct Style {
  double temperature;
  // Moves this much less likely than the likeliest are never drawn. The model cannot rule a move out, and the
  // sum of many such doubts would be a senseless move every game.
  float least_odds;
  bool tempers_by_rating;
};
constexpr std::array<Style, kPolicyKind.version> kStyles{{{0.7, 0.02F, false}, {0.97, 0.005F, true}}};

// Drawn by the model's own probabilities, weak players' moves come out too good and strong players' too
// careless. This factor of the temperature gives each rating the centipawn loss of its people.
double tempering(const Position& position, std::optional<int> rating) {
  constexpr int kOpeningMoves = 4;
  if (!rating || position.move_number() <= kOpeningMoves) return 1;
  return std::clamp(1.14 - 0.00068 * (*rating - 1500), 0.7, 1.24);
}

// Intuition alone does not reach the highest ratings, so from here on each 100 points double a short search.
constexpr int kCalculatingRating = 2000;

std::uint64_t nodes_for(std::optional<int> rating) {
  return rating && *rating > kCalculatingRating
             ? std::lround(std::exp2((*rating - kCalculatingRating) / 100.0))
             : 1;
}

class HumanEngine : public engine::Engine {
 public:
  explicit HumanEngine(std::shared_ptr<const policy::QuantisedModel> model) : model_(std::move(model)) {
    persona_.declare_options(options());
    sampler_.declare_options(options());
    options().check("Search", searches_);
    options().spin("MultiPV", lines_, {1, 256});
    if (model_->floats.version() > 1) manners_.emplace().declare_options(options());
  }

  std::string name() const override {
    const auto player = model_->floats.own.player;
    return "plypipe " + (player ? "as " + model_->floats.roster.names()[*player] : "human");
  }

  void new_game() override { sampler_.new_game(); }

  bool agrees_to_draws() const override { return manners_ && manners_->resigns(); }

  engine::Answer think(const engine::Request& request, engine::SearchControl& control) override {
    const policy::State& state = predictor_.follow(request.game);
    const policy::Conditions conditions = persona_.in_play(request);
    policy::Mcts tree(predictor_, state, conditions, request.candidates);
    const auto conduct = predictor_.conduct();
    if (!manners_ || !conduct || only_asks(request))
      return choose(tree, state, conditions, {}, request, control);

    Random random = sampler_.random_for(request);
    const auto technique = policy::Technique::at(conditions.rating.value_or(policy::kRatings.most));
    const bool calculates =
        policy::Finisher::is_pawn_ending(state.position()) && random.uniform() < technique.pawn_ending_share;
    engine::Answer answer = calculates ? finisher_.choose(request, technique, control)
                                       : choose(tree, state, conditions, technique, request, control);
    if (!searches_) manners_->apply(*conduct, request, random, control, answer);
    return answer;
  }

  engine::Answer analyse(const engine::Request& request) override {
    const policy::Conditions conditions = persona_.in_record(request);
    policy::Mcts tree(predictor_, predictor_.follow(request.game), conditions, request.candidates);
    const auto conduct = predictor_.conduct();
    engine::SearchControl control;
    if (searches_) tree.search(request.limits, request.asked, control);
    const auto root_moves = tree.root_moves();
    engine::Answer answer = answer_with(tree.info(root_moves.front().move), root_moves);
    if (conduct && conditions.clocks)
      answer.think_time =
          engine::Millis(std::llround(1000 * conduct->expected_seconds(conditions.clocks->own)));
    return answer;
  }

  std::vector<engine::Answer> analyse_game(const History& game, std::span<const std::size_t> plies,
                                           const engine::Limits& limits,
                                           const engine::GameContext& context) override {
    if (searches_ || context.before_each) return engine::Engine::analyse_game(game, plies, limits, context);
    const std::array conditions{persona_.in_record(context, White), persona_.in_record(context, Black)};
    std::vector<engine::Answer> answers;
    predictor_.predict_game(game, plies, conditions, [&](auto moves, auto log_probabilities) {
      std::vector<engine::RankedMove>& ranked = answers.emplace_back().ranked;
      ranked.reserve(moves.size());
      for (const Move move : moves)
        ranked.push_back({move, std::exp(double{log_probabilities[ranked.size()]})});
      std::sort(ranked.begin(), ranked.end(), [](const engine::RankedMove& a, const engine::RankedMove& b) {
        return *a.share != *b.share ? *a.share > *b.share : a.move.bits() < b.move.bits();
      });
      answers.back().move = ranked.front().move;
    });
    return answers;
  }

 private:
  using RootMoves = std::vector<policy::Mcts::RootMove>;

  bool only_asks(const engine::Request& request) const {
    return request.limits.nodes == 1 && sampler_.temperature() == 0;
  }

  engine::Answer choose(policy::Mcts& tree, const policy::State& state, const policy::Conditions& conditions,
                        const policy::Technique& technique, const engine::Request& request,
                        engine::SearchControl& control) {
    if (!only_asks(request) && policy::Finisher::is_needed(state))
      return finisher_.choose(request, technique, control);
    engine::Limits limits = request.limits;
    if (!searches_) limits.nodes = std::min(limits.nodes.value_or(UINT64_MAX), nodes_for(conditions.rating));
    tree.search(limits, request.asked, control);
    const RootMoves root_moves = tree.root_moves();
    const Move move = draw_move(root_moves, conditions, request);
    if (!only_asks(request) && policy::Finisher::throws_win_away(state, move))
      return finisher_.choose(request, technique, control);
    engine::Answer answer = answer_with(tree.info(move), root_moves);
    if (lines_ == 1) control.report(tree.info(move));
    if (lines_ > 1) report_lines(tree, request.game.now.chess960(), control, answer.ranked);
    return answer;
  }

  void report_lines(const policy::Mcts& tree, bool chess960, engine::SearchControl& control,
                    std::span<engine::RankedMove> ranked) const {
    int number = 0;
    for (auto& [move, share, score] : ranked.first(std::min<std::size_t>(lines_, ranked.size()))) {
      engine::SearchInfo info = tree.info(move);
      info.line_number = ++number;
      score = info.score;
      control.report(info);
      control.say(fmt::format("{} probability {:.4f}", to_uci(move, chess960), share.value_or(0)));
    }
  }

  static engine::Answer answer_with(const engine::SearchInfo& info, const RootMoves& root_moves) {
    engine::Answer answer{info.line[0], info.line.size() > 1 ? info.line[1] : Move{}, info.score};
    for (const auto& root : root_moves) answer.ranked.push_back({root.move, root.share});
    return answer;
  }

  Move draw_move(const RootMoves& root_moves, const policy::Conditions& conditions,
                 const engine::Request& request) {
    std::vector<float> logits;
    logits.reserve(root_moves.size());
    for (const auto& root : root_moves)
      logits.push_back(root.refuted || root.share < style_.least_odds * root_moves.front().share
                           ? -HUGE_VALF
                           : std::log(root.share));
    Random random = sampler_.random_for(request);
    const double factor = style_.tempers_by_rating ? tempering(request.game.now, conditions.rating) : 1;
    return root_moves[nn::draw(logits, factor * sampler_.temperature(), random)].move;
  }

  std::shared_ptr<const policy::QuantisedModel> model_;
  policy::Predictor predictor_{*model_};
  policy::Finisher finisher_{model_->value};
  Persona persona_{model_->floats};
  Style style_ = kStyles[model_->floats.version() - 1];
  Sampler sampler_{style_.temperature, 0};
  std::optional<Manners> manners_;
  int lines_ = 1;
  bool searches_ = false;
};

}  // namespace

engine::Factory open_policy(const Safetensors& file) {
  return [model = std::make_shared<const policy::QuantisedModel>(policy::read_model(file))] {
    return std::make_unique<HumanEngine>(model);
  };
}

}  // namespace plypipe::players
