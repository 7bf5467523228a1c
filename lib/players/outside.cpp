#include "engine/sampling.hpp"
#include "players/persona.hpp"
#include "players/players.hpp"

namespace plypipe::players {
namespace {

constexpr Range kOutsideRatings{1, 4000};

engine::Conditions known_conditions(const engine::Request& request) {
  if (request.record == nullptr) return {.speed = request.speed};
  const Color side = request.game.now.mover();
  return {.rating = request.record->elo(side),
          .speed = speed_of(request.record->time_control),
          .opponent_rating = request.record->elo(~side)};
}

std::unique_ptr<engine::Engine> outside_player(const std::shared_ptr<engine::Evaluator>& evaluator) {
  const auto sampler = std::make_shared<engine::Sampler>(0);
  const auto persona = std::make_shared<Persona>();
  const auto conditions = [persona](const engine::Request& request) {
    return persona->over(known_conditions(request), request);
  };
  auto player = std::make_unique<engine::Sampling>(
      engine::Sampling::Parts{"outside model", evaluator, sampler, conditions});
  sampler->declare_options(player->options());
  persona->offer_rating(player->options(), 1500, kOutsideRatings);
  persona->offer_opponent(player->options());
  persona->offer_speed(player->options());
  return player;
}

}  // namespace

engine::Factory open_outside(std::shared_ptr<engine::Evaluator> model) {
  return [evaluator = engine::looking_one_ply_ahead(std::move(model))] { return outside_player(evaluator); };
}

}  // namespace plypipe::players
