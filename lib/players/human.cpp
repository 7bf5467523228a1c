#include "players/human.hpp"

#include <algorithm>
#include <cmath>

#include "engine/sampling.hpp"
#include "players/finishing.hpp"
#include "players/manners.hpp"
#include "players/persona.hpp"
#include "policy/evaluator.hpp"

namespace plypipe::players {
namespace {

constexpr double kHumanTemperature = 0.97;
// The model cannot rule a move out, and the sum of many such doubts would be a senseless move every game.
constexpr float kLeastOdds = 0.005F;

// Drawn by the model's own probabilities, weak players' moves come out too good and strong players' too
// careless. This factor of the temperature gives each rating the centipawn loss of its people.
double tempering(const Position& position, const engine::Conditions& conditions) {
  constexpr int kOpeningMoves = 4;
  if (!conditions.rating || position.move_number() <= kOpeningMoves) return 1;
  return std::clamp(1.14 - 0.00068 * (*conditions.rating - 1500), 0.7, 1.24);
}

// Intuition alone does not reach the highest ratings, so from here on each 100 points double a short search.
std::uint64_t nodes_for(const engine::Conditions& conditions) {
  constexpr int kCalculatingRating = 2000;
  return std::lround(std::exp2(std::max(conditions.rating.value_or(0) - kCalculatingRating, 0) / 100.0));
}

// What the options say, or else the game that is being scored, or else the model.
engine::Conditions policy_conditions(const policy::Model& model, const Persona& persona,
                                     const engine::Request& request) {
  constexpr int kFirstRatedYear = 1970;  // FIDE's first list.
  constexpr int kMasterRating = 2600;    // In most years the highest rating is one player's, or nobody's.
  if (const Game* record = request.record) {
    const Color side = request.game.now.mover();
    engine::Conditions recorded = policy::conditions_of(*record, side);
    recorded.player = model.own.player ? model.own.player
                                       : model.roster.find(side == White ? record->white : record->black);
    return persona.over(recorded, request);
  }
  engine::Conditions conditions = persona.over(model.own, request);
  const bool could_be_rated = conditions.year.value_or(kFirstRatedYear) >= kFirstRatedYear;
  if (!conditions.rating && !conditions.player && could_be_rated)
    conditions.rating = persona.has_year() ? kMasterRating : policy::kRatings.most;
  return conditions;
}

}  // namespace

Human::Human(const Safetensors& file)
    : model_(std::make_shared<const policy::QuantisedModel>(policy::read_model(file))),
      evaluator_(policy::evaluator_of(model_)),
      calculator_(std::make_shared<Calculator>(
          std::shared_ptr<const value::QuantisedNetwork>(model_, &model_->value))) {}

std::unique_ptr<engine::Engine> Human::mover(const std::shared_ptr<engine::Sampler>& sampler,
                                             const Conditioner& conditions) const {
  const auto& own = model_->floats.own.player;
  auto sampling = std::make_unique<engine::Sampling>(engine::Sampling::Parts{
      .name = "plypipe " + (own ? "as " + model_->floats.roster.names()[*own] : "human"),
      .evaluator = evaluator_,
      .sampler = sampler,
      .conditions = conditions,
      .style = {kLeastOdds, tempering, nodes_for}});
  const auto rating = [conditions](const engine::Request& request) {
    return conditions(request).rating.value_or(policy::kRatings.most);
  };
  return std::make_unique<Finishing>(std::move(sampling), sampler, calculator_, rating);
}

std::unique_ptr<engine::Engine> Human::player() const {
  const policy::Model& floats = model_->floats;
  const auto sampler = std::make_shared<engine::Sampler>(kHumanTemperature);
  const auto persona = std::make_shared<Persona>();
  auto stack = mover(sampler, [model = model_, persona](const engine::Request& request) {
    return policy_conditions(model->floats, *persona, request);
  });
  engine::OptionTable& options = stack->options();
  sampler->declare_options(options);
  persona->offer_rating(options, floats.own.rating.value_or(1500), policy::kRatings);
  persona->offer_player(options, floats.roster);
  persona->offer_year(options);
  persona->offer_speed(options);
  if (!floats.network.has_conduct()) return stack;

  persona->offer_opponent(options);
  const auto is_lost = [calculator = calculator_](const History& game) { return calculator->is_lost(game); };
  return std::make_unique<Clock>(std::make_unique<Resigning>(std::move(stack), sampler, is_lost), sampler);
}

}  // namespace plypipe::players
