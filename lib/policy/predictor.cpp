#include "policy/predictor.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "nn/softmax.hpp"

namespace plypipe::policy {
namespace {

bool goes_on_from(const History& game, const History& earlier) {
  return game.start.same_placement_and_rights(earlier.start) &&
         game.start.halfmove_clock() == earlier.start.halfmove_clock() &&
         game.moves.size() >= earlier.moves.size() &&
         std::equal(earlier.moves.begin(), earlier.moves.end(), game.moves.begin());
}

}  // namespace

void Predictor::look_at(State& state) {
  if (!state.turn().moves.empty()) return;
  remembered_.resize(kRemembered);
  const PositionKey key = position_key(state.position());
  Probed& entry = remembered_[static_cast<std::uint64_t>(key) % kRemembered];
  if (entry.key == key) return state.recall(entry.turn);
  state.probe(probe_);
  entry.key = key;
  entry.turn = state.turn();
}

void Predictor::advance(State& state, std::span<const Move> moves) {
  for (std::size_t i = 0; i < moves.size(); ++i) {
    if (i + State::kPastTurns >= moves.size()) look_at(state);
    state.play(moves[i]);
  }
  look_at(state);
}

const State& Predictor::follow(const History& game) {
  if (!goes_on_from(game, followed_)) {
    followed_ = {game.start};
    state_ = State(game.start);
  }
  advance(state_, std::span(game.moves).subspan(followed_.moves.size()));
  followed_ = game;
  return state_;
}

std::span<const float> Predictor::log_probabilities(const State& state, const Conditions& conditions) {
  batch_.clear();
  batch_.add(state);
  batch_.add(conditions);
  return log_probabilities(batch_);
}

std::span<const float> Predictor::log_probabilities(FeatureBatch& batch) {
  const Network& network = model_.floats.network;
  precision_ == Precision::Float ? network.forward(batch, memory_) : network.forward(math_, batch, memory_);
  const std::span<float> logits = memory_.logits;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const std::span<float> of_position = batch.of_position(logits, i);
    nn::log_softmax(of_position);
    if (!std::ranges::all_of(of_position, [](float logit) { return std::isfinite(logit); }))
      throw Error("the model's output is NaN or infinite");
    if (const Repertoire& own = model_.floats.repertoire; !own.empty())
      own.blend(batch.positions[i], batch.of_position(std::span(batch.probes), i), of_position);
  }
  return logits;
}

std::optional<Conduct> Predictor::conduct(std::size_t position) {
  const nn::Matrix rows = memory_.conduct.view();
  return rows.rows > 0 ? std::optional(Conduct(rows.row(position))) : std::nullopt;
}

}  // namespace plypipe::policy
