#include "players/fallback.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace plypipe::players {

Fallback::Fallback(std::unique_ptr<engine::Engine> inner, Check check,
                   std::unique_ptr<engine::Engine> stand_in, std::string_view stand_in_name)
    : Wrapper(std::move(inner)),
      check_(std::move(check)),
      stand_in_(std::move(stand_in)),
      stand_in_name_(stand_in_name) {
  options().check("Fallback", allowed_);
}

bool Fallback::prepare(const engine::Request& request, engine::Batch& batch) {
  const auto obstacle = check_(request.game);
  if (obstacle && is_on_call()) return stand_in_->prepare(request, batch);
  return !(obstacle && obstacle->is_total) && Wrapper::prepare(request, batch);
}

engine::Answer Fallback::think(const engine::Request& request, engine::SearchControl& control) {
  const auto obstacle = check_(request.game);
  if (obstacle && is_on_call()) {
    control.say(fmt::format("{}; the model {} moves in its place", obstacle->cause, stand_in_name_));
    engine::Answer answer = stand_in_->think(request, control);
    answer.stand_in = stand_in_name_;
    return answer;
  }
  if (obstacle && obstacle->is_total) throw UsageError(std::string(obstacle->cause));
  return Wrapper::think(request, control);
}

std::vector<engine::Answer> Fallback::analyse_all(std::span<const engine::Request> requests) {
  const auto is_beyond_it = [this](const engine::Request& request) {
    const auto obstacle = check_(request.game);
    return obstacle && obstacle->is_total;
  };
  std::vector<engine::Answer> answers;
  while (answers.size() < requests.size()) {
    const auto rest = requests.subspan(answers.size());
    const auto end = std::ranges::find_if(rest, is_beyond_it);
    std::ranges::move(Wrapper::analyse_all({rest.begin(), end}), std::back_inserter(answers));
    if (end != rest.end()) answers.emplace_back();
  }
  return answers;
}

}  // namespace plypipe::players
