#include "players/gpt_player.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/version.hpp"
#include "chess/movegen.hpp"
#include "gpt/predictor.hpp"
#include "gpt/prompt.hpp"
#include "gpt/sampling.hpp"
#include "nn/softmax.hpp"
#include "players/dice.hpp"

namespace plypipe {
namespace {

bool is_expressible(const GameSoFar& game) { return game.start.same_placement_and_rights(Position()); }

class GptPlayer : public ModelPlayer {
 public:
  explicit GptPlayer(MoveGpt model) : model_(std::move(model)) {}

  std::string name() const override { return "plypipe GPT-2 " + std::string(kVersion); }

  void declare_options(OptionTable& options) override {
    dice_.declare_options(options);
    options.check("LegalMask", masks_);
    options.spin("Tries", tries_, {1, 1000});
    options.text("Conditions", "", [this](std::string_view text) { prompt_.choose_conditions(text); });
  }

  void new_game() override { dice_.new_game(); }

  MoveChoice think(const MoveRequest& request, ThinkingLink& link) override {
    const GameSoFar& game = request.game;
    if (!is_expressible(game))
      throw Error(
          "a GPT-2 model reads the moves from the standard start, and cannot play from a set-up position; "
          "use \"position startpos moves ...\"");
    const auto logits = next_logits(game, nullptr);
    Random random = dice_.throw_for(game);
    MoveChoice choice;
    if (masks_) {
      const auto of_candidates = move_logits(lexicon_, game.now, request.candidates, logits);
      choice.move = request.candidates[draw(of_candidates, dice_.temperature(), random)];
    } else {
      const TokenId token = draw_unmasked(lexicon_, game.now, logits, dice_.temperature(), tries_, random);
      choice.move = lexicon_.move_of(game.now, token);
      if (!choice.move) return forfeit(lexicon_.vocabulary.text(token), link);
    }
    link.report({.nodes = 1, .line = {choice.move}});
    return choice;
  }

  Ranking rank(const GameSoFar& game, const GoLimits&, const Game* record) override {
    if (!is_expressible(game)) return {};
    const auto logits = next_logits(game, record);
    const MoveList legal = legal_moves(game.now);
    const std::vector<float> of_moves = move_logits(lexicon_, game.now, {legal.begin(), legal.end()}, logits);
    std::vector<float> spent = of_moves;
    const double log_total = softmax(spent);  // A float would round a very small probability to 0.

    Ranking ranking;
    for (std::size_t i = 0; i < legal.size(); ++i)
      ranking.moves.push_back({legal[i], std::exp(of_moves[i] - log_total)});
    std::stable_sort(
        ranking.moves.begin(), ranking.moves.end(),
        [](const RankedMove& a, const RankedMove& b) { return *a.probability > *b.probability; });
    Random unused(Seed{});
    const TokenId first = draw_unmasked(lexicon_, game.now, logits, 0, 1, unused);
    ranking.unmasked = {lexicon_.vocabulary.text(first), lexicon_.move_of(game.now, first) != Move{}};
    return ranking;
  }

 private:
  // An illegal move in SAN has no spelling in UCI, so it goes out as the null move.
  MoveChoice forfeit(const std::string& word, ThinkingLink& link) const {
    link.say("the model's move " + word + " is illegal");
    return {.unchecked = lexicon_.notation == Notation::Uci ? word : ""};
  }

  std::span<const float> next_logits(const GameSoFar& game, const Game* record) {
    const std::vector<TokenId>& tokens = prompt_.tokens(game.moves, record);
    // A model without a begin token has no view on the first move.
    if (tokens.empty()) return no_view_;
    const auto logits =
        predictors_[prompt_.depends_on_mover() ? game.now.mover() : White].next_logits(tokens);
    if (!std::all_of(logits.begin(), logits.end(), [](float logit) { return std::isfinite(logit); }))
      throw Error("the model's output is NaN or infinite");
    return logits;
  }

  MoveGpt model_;
  const Lexicon& lexicon_ = model_.lexicon;
  Prompt prompt_{lexicon_};
  // A cache for each side, for when their prompts differ from the start.
  std::array<GptPredictor, 2> predictors_{GptPredictor(model_.network), GptPredictor(model_.network)};
  std::vector<float> no_view_ = std::vector<float>(model_.network.config().vocabulary);

  Dice dice_{0, 1};
  int tries_ = 1;
  bool masks_ = true;
};

}  // namespace

std::unique_ptr<ModelPlayer> make_gpt_player(MoveGpt model) {
  return std::make_unique<GptPlayer>(std::move(model));
}

}  // namespace plypipe
