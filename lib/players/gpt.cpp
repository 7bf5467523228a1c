

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "chess/movegen.hpp"
#include "gpt/folder.hpp"
#include "gpt/predictor.hpp"
#include "gpt/tokenizer.hpp"
#include "io/model_file.hpp"
#include "nn/softmax.hpp"
#include "players/players.hpp"
#include "players/sampler.hpp"
#include "policy/features/feature_set.hpp"

namespace plypipe::players {
namespace {

constexpr int kStandInRating = 1500;  // About as strong as the shipped GPT-2.

bool is_expressible(const History& game) { return game.start.same_placement_and_rights(Position()); }

// The shipped `human`, which judges positions for a GPT-2 and moves where that cannot. All engines share it.
const engine::Factory& stand_in() {
  static const engine::Factory factory =
      shipped_model("human").empty() ? nullptr : open_engine({.model = shipped_model("human")});
  return factory;
}

class GptEngine : public engine::Engine {
 public:
  explicit GptEngine(std::shared_ptr<const gpt::Model> model) : model_(std::move(model)) {
    sampler_.declare_options(options());
    options().check("UCI_LimitStrength", limits_strength_);
    options().spin("UCI_Elo", elo_, policy::kRatings);
    options().check("LegalMask", masks_);
    options().spin("Tries", tries_, {1, 1000});
    options().text("Conditions", "", [this](std::string_view text) { prompt_.choose_conditions(text); });
  }

  std::string name() const override { return "plypipe GPT-2"; }

  void new_game() override {
    sampler_.new_game();
    if (helper_) helper_->new_game();
  }

  engine::Answer think(const engine::Request& request, engine::SearchControl& control) override {
    const History& game = request.game;
    const bool is_long = tokenizer_.first_move() + game.moves.size() > model_->network.config().context;
    if (!is_expressible(game) || (is_long && masks_ && helper_)) return ask_helper(request, is_long, control);
    const auto logits = next_logits(game, nullptr);
    Random random = sampler_.random_for(request);
    engine::Answer choice;
    if (masks_) {
      const auto of_candidates = move_logits(tokenizer_, game.now, request.candidates, logits);
      choice.move = request.candidates[nn::draw(of_candidates, sampler_.temperature(), random)];
    } else {
      const tokens::TokenId token =
          draw_unmasked(tokenizer_, game.now, logits, sampler_.temperature(), tries_, random);
      choice.move = tokenizer_.move_of(game.now, token);
      if (!choice.move) return forfeit(tokenizer_.vocabulary.text(token), control);
    }
    if (helper_) {
      engine::Request only = request;
      only.candidates = {choice.move};
      choice.score = helper_->analyse(only).score;
    }
    control.report({.score = choice.score, .nodes = 1, .line = {choice.move}});
    return choice;
  }

  engine::Answer analyse(const engine::Request& request) override {
    const History& game = request.game;
    if (!is_expressible(game)) return {};
    const auto logits = next_logits(game, request.context);
    const std::vector<Move>& legal = request.candidates;
    const std::vector<float> of_moves = move_logits(tokenizer_, game.now, legal, logits);
    std::vector<float> spent = of_moves;
    const double log_total = nn::softmax(spent);  // A float would round a very small probability to 0.

    engine::Answer answer;
    for (std::size_t i = 0; i < legal.size(); ++i)
      answer.ranked.push_back({legal[i], std::exp(of_moves[i] - log_total)});
    std::stable_sort(
        answer.ranked.begin(), answer.ranked.end(),
        [](const engine::RankedMove& a, const engine::RankedMove& b) { return *a.share > *b.share; });
    Random unused(Seed{});
    const tokens::TokenId first = draw_unmasked(tokenizer_, game.now, logits, 0, 1, unused);
    answer.unmasked = {tokenizer_.vocabulary.text(first), tokenizer_.move_of(game.now, first) != Move{}};
    answer.move = answer.ranked.front().move;
    return answer;
  }

 private:
  engine::Answer ask_helper(const engine::Request& request, bool is_long, engine::SearchControl& control) {
    const std::string cause =
        is_long ? "the game is longer than the model's context"
                : "a GPT-2 reads the moves from the standard start, and cannot play from a set-up position";
    if (!helper_) throw Error(cause);
    control.say(cause + "; the model human moves in its place");
    helper_->set_option("UCI_Elo", std::to_string(limits_strength_ ? elo_ : kStandInRating));
    for (const char* option : {"Temperature", "Seed"})
      if (helper_->options().value_of(option) != options().value_of(option))
        helper_->set_option(option, options().value_of(option));
    if (helper_->agrees_to_draws()) helper_->set_option("Resign", "false");
    engine::Answer answer = helper_->think(request, control);
    answer.think_time.reset();
    return answer;
  }

  // An illegal move in another notation has no sure spelling in UCI, so it goes out as the null move.
  engine::Answer forfeit(const std::string& word, engine::SearchControl& control) const {
    control.say("the model's move " + word + " is illegal");

    if (tokenizer_.notation != tokens::Notation::Uci) return {};
    return {.unmasked = {{word, false}}};
  }

  std::span<const float> next_logits(const History& game, const engine::GameContext* context) {
    prompt_.choose_rating(limits_strength_ ? std::optional(elo_) : std::nullopt);
    const std::vector<tokens::TokenId>& tokens = prompt_.tokens(game.moves, context);
    // A model without a begin token has no view on the first move.
    if (tokens.empty()) return no_view_;
    const auto logits =
        predictors_[prompt_.depends_on_mover() ? game.now.mover() : White].next_logits(tokens);
    if (!std::all_of(logits.begin(), logits.end(), [](float logit) { return std::isfinite(logit); }))
      throw Error("the model's output is NaN or infinite");
    return logits;
  }

  std::shared_ptr<const gpt::Model> model_;
  const gpt::MoveTokenizer& tokenizer_ = model_->tokenizer;
  gpt::Prompt prompt_{tokenizer_};
  // A cache for each side, for when their prompts differ from the start.
  std::array<gpt::Predictor, 2> predictors_{gpt::Predictor(model_->network), gpt::Predictor(model_->network)};
  std::vector<float> no_view_ = std::vector<float>(model_->network.config().vocabulary);

  Sampler sampler_{0, 1};
  std::unique_ptr<engine::Engine> helper_ = stand_in() ? stand_in()() : nullptr;
  int tries_ = 1, elo_ = 1500;
  bool masks_ = true, limits_strength_ = false;
};

}  // namespace

engine::Factory open_gpt(const std::string& folder) {
  return [model = std::make_shared<const gpt::Model>(gpt::load_gpt_folder(folder))] {
    return std::make_unique<GptEngine>(model);
  };
}

}  // namespace plypipe::players
