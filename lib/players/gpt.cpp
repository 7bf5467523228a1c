

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "chess/movegen.hpp"
#include "gpt/folder.hpp"
#include "gpt/predictor.hpp"
#include "gpt/tokenizer.hpp"
#include "nn/softmax.hpp"
#include "players/players.hpp"
#include "players/sampler.hpp"

namespace plypipe::players {
namespace {

bool is_expressible(const History& game) { return game.start.same_placement_and_rights(Position()); }

class GptEngine : public engine::Engine {
 public:
  explicit GptEngine(std::shared_ptr<const gpt::Model> model) : model_(std::move(model)) {
    sampler_.declare_options(options());
    options().check("LegalMask", masks_);
    options().spin("Tries", tries_, {1, 1000});
    options().text("Conditions", "", [this](std::string_view text) { prompt_.choose_conditions(text); });
  }

  std::string name() const override { return "plypipe GPT-2"; }
  bool plays_chess960() const override { return false; }
  void new_game() override { sampler_.new_game(); }

  engine::Answer think(const engine::Request& request, engine::SearchControl& control) override {
    const History& game = request.game;
    if (!is_expressible(game))
      throw Error(
          "a GPT-2 model reads the moves from the standard start, and cannot play from a set-up position; "
          "use \"position startpos moves ...\"");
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
    control.report({.nodes = 1, .line = {choice.move}});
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
  // An illegal move in SAN has no spelling in UCI, so it goes out as the null move.
  engine::Answer forfeit(const std::string& word, engine::SearchControl& control) const {
    control.say("the model's move " + word + " is illegal");
    if (tokenizer_.notation != tokens::Notation::Uci) return {};
    return {.unmasked = {{word, false}}};
  }

  std::span<const float> next_logits(const History& game, const engine::GameContext* context) {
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
  int tries_ = 1;
  bool masks_ = true;
};

}  // namespace

engine::Factory open_gpt(const std::string& folder) {
  return [model = std::make_shared<const gpt::Model>(gpt::load_gpt_folder(folder))] {
    return std::make_unique<GptEngine>(model);
  };
}

}  // namespace plypipe::players
