#include "policy/predictor.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "nn/softmax.hpp"

namespace plypipe::policy {
namespace {

bool goes_on_from(const GameSoFar& game, const GameSoFar& earlier) {
  return game.start.same_placement_and_rights(earlier.start) &&
         game.start.halfmove_clock() == earlier.start.halfmove_clock() &&
         game.moves.size() >= earlier.moves.size() &&
         std::equal(earlier.moves.begin(), earlier.moves.end(), game.moves.begin());
}

}  // namespace

void Predictor::advance(Scene& scene, std::span<const Move> moves) {
  for (std::size_t i = 0; i < moves.size(); ++i) {
    if (i + Scene::kPastTurns >= moves.size()) scene.look(glancer_);
    scene.play(moves[i]);
  }
  scene.look(glancer_);
}

const Scene& Predictor::follow(const GameSoFar& game) {
  if (!goes_on_from(game, followed_)) {
    followed_ = {game.start};
    scene_ = Scene(game.start);
  }
  advance(scene_, std::span(game.moves).subspan(followed_.moves.size()));
  followed_ = game;
  return scene_;
}

std::span<const float> Predictor::log_probabilities(const Scene& scene, const Conditions& conditions) {
  seen_.clear();
  seen_.add(scene);
  describe_conditions(conditions, seen_.conditions);
  return log_probabilities(seen_);
}

std::span<const float> Predictor::log_probabilities(const Observations& seen) {
  const std::span<float> logits = network_.logits(seen);
  spent_.assign(logits.begin(), logits.end());
  for (std::size_t i = 0; i < seen.size(); ++i) {
    const float log_total = softmax(seen.of_position(std::span(spent_), i));
    for (float& logit : seen.of_position(logits, i)) {
      logit -= log_total;
      if (!std::isfinite(logit)) throw Error("the model's output is NaN or infinite");
    }
  }
  return logits;
}

void Predictor::predict_game(const Game& game, std::span<const std::size_t> plies,
                             const std::array<Conditions, 2>& conditions, const Visit& visit) {
  Scene scene(game.start);
  std::vector<Move> moves;
  seen_.clear();
  for (std::size_t i = 0, ply = 0; i < plies.size(); ++i) {
    advance(scene, std::span(game.moves).subspan(ply, plies[i] - ply));
    ply = plies[i];
    seen_.add(scene);
    describe_conditions(conditions[scene.position().mover()], seen_.conditions);
    for (const Glimpse& glimpse : scene.turn().moves) moves.push_back(glimpse.move);
    if (!seen_.full() && i + 1 < plies.size()) continue;
    const auto logs = log_probabilities(seen_);
    for (std::size_t at = 0; at < seen_.size(); ++at)
      visit(seen_.of_position(std::span(moves), at), seen_.of_position(logs, at));
    seen_.clear();
    moves.clear();
  }
}

}  // namespace plypipe::policy
