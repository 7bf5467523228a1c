#include <algorithm>

#include "chess/movegen.hpp"
#include "engine/sampling.hpp"
#include "gpt/evaluator.hpp"
#include "gpt/prompt.hpp"
#include "players/fallback.hpp"
#include "players/human.hpp"
#include "players/persona.hpp"
#include "players/players.hpp"
#include "policy/evaluator.hpp"

namespace plypipe::players {
namespace {

constexpr int kShippedRating = 1500;  // About as strong as the shipped GPT-2.
constexpr Range kRatingTokens{100, 3900};

// With LegalMask off, the model chooses among all tokens that spell a move. An analysis always names the
// likeliest.
class Unmasking : public engine::Wrapper {
 public:
  Unmasking(std::unique_ptr<engine::Engine> inner, std::shared_ptr<engine::Sampler> sampler,
            const gpt::MoveTokenizer& tokenizer)
      : Wrapper(std::move(inner)), sampler_(std::move(sampler)), tokenizer_(tokenizer) {
    options().check("LegalMask", masks_);
    options().spin("Tries", tries_, {1, 1000});
  }

  bool masks() const { return masks_; }

  engine::Answer think(const engine::Request& request, engine::SearchControl& control) override {
    if (masks_) return Wrapper::think(request, control);
    engine::SearchControl unheard;
    engine::Request glance = request;
    glance.limits.nodes = 1;
    const engine::Evaluation evaluation = Wrapper::think(glance, unheard).evaluation;
    const Position& now = request.game.now;
    Random random = sampler_->random_for(request);
    const tokens::TokenId token =
        draw_unmasked(tokenizer_, now, evaluation.token_logits, sampler_->temperature(), tries_, random);
    engine::Answer answer{.move = tokenizer_.move_of(now, token)};
    if (!answer.move) return forfeit(tokenizer_.vocabulary.text(token), control);
    if (const MoveList legal = legal_moves(now); !evaluation.move_values.empty())
      answer.score = engine::score_of_move(
          now, answer.move, evaluation.move_values[std::ranges::find(legal, answer.move) - legal.begin()]);
    control.report({.score = answer.score, .nodes = 1, .line = {answer.move}});
    return answer;
  }

  std::vector<engine::Answer> analyse_all(std::span<const engine::Request> requests) override {
    std::vector<engine::Answer> answers = Wrapper::analyse_all(requests);
    Random unused(Seed{});
    for (std::size_t i = 0; i < answers.size(); ++i) {
      const Position& now = requests[i].game.now;
      const std::vector<float> logits = std::move(answers[i].evaluation.token_logits);
      const tokens::TokenId first = draw_unmasked(tokenizer_, now, logits, 0, 1, unused);
      answers[i].unmasked = {tokenizer_.vocabulary.text(first), tokenizer_.move_of(now, first) != Move{}};
    }
    return answers;
  }

 private:
  // An illegal move in another notation has no sure spelling in UCI, so it goes out as the null move.
  engine::Answer forfeit(const std::string& word, engine::SearchControl& control) const {
    control.say("the model's move " + word + " is illegal");
    if (tokenizer_.notation != tokens::Notation::Uci) return {};
    return {.unmasked = {{word, false}}};
  }

  std::shared_ptr<engine::Sampler> sampler_;
  const gpt::MoveTokenizer& tokenizer_;
  int tries_ = 1;
  bool masks_ = true;
};

// Without its mask the model is being tested, so it plays a long game to the end.
std::optional<Fallback::Obstacle> gpt_obstacle(const gpt::Model& model, const History& game, bool masks) {
  if (!gpt::is_expressible(game))
    return {
        {"a GPT-2 reads the moves from the standard start, and cannot play from a set-up position", true}};
  if (masks && model.tokenizer.first_move() + game.moves.size() > model.network.config().context)
    return {{"the game is longer than the model's context", false}};
  return std::nullopt;
}

std::unique_ptr<engine::Engine> gpt_player(const std::shared_ptr<const gpt::Model>& model,
                                           const std::shared_ptr<engine::Evaluator>& evaluator,
                                           const Human* human) {
  const auto sampler = std::make_shared<engine::Sampler>(0);
  const auto persona = std::make_shared<Persona>();
  const auto chosen = [persona](const engine::Request& request) { return persona->over({}, request); };
  auto stack = std::make_unique<Unmasking>(std::make_unique<engine::Sampling>(engine::Sampling::Parts{
                                               "plypipe GPT-2", evaluator, sampler, chosen}),
                                           sampler, model->tokenizer);
  sampler->declare_options(stack->options());
  persona->offer_rating(stack->options(), kShippedRating, kRatingTokens);
  persona->offer_words(stack->options(),
                       [model](std::string_view words) { require_conditions(model->tokenizer, words); });

  const auto check = [model, &unmasking = *stack](const History& game) {
    return gpt_obstacle(*model, game, unmasking.masks());
  };
  const auto as_strong = [persona](const engine::Request& request) {
    return persona->over({.rating = kShippedRating}, request);
  };
  return std::make_unique<Fallback>(
      std::move(stack), check, human != nullptr ? human->mover(sampler, as_strong) : nullptr, kGptHelper);
}

}  // namespace

engine::Factory open_gpt(const std::string& folder) {
  const auto model = std::make_shared<const gpt::Model>(gpt::load_gpt_folder(folder));
  std::shared_ptr<engine::Evaluator> evaluator = gpt::evaluator_of(model);
  std::shared_ptr<const Human> human;
  if (const std::string path = shipped_model(kGptHelper); !path.empty()) {
    human = std::make_shared<const Human>(Safetensors::open(path));
    evaluator = policy::with_values_of(human->model(), evaluator);
  }
  return [model, evaluator, human] { return gpt_player(model, evaluator, human.get()); };
}

}  // namespace plypipe::players
