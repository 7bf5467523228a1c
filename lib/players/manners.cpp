#include "players/manners.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

namespace plypipe::players {
namespace {

using Seconds = std::chrono::duration<double>;

// UCI has no words for resigning or offering a draw, but GUIs and lichess-bot can do both at a score.
constexpr int kResigningScore = -9999, kLowestOtherScore = -9000;

void announce(const engine::Answer& answer, engine::SearchControl& control) {
  const engine::MoverScore honest = answer.score.value_or(engine::MoverScore{});
  engine::MoverScore told = honest;
  if (told.rank() < kLowestOtherScore) told = {false, kLowestOtherScore};
  if (told.rank() == 0) told = {false, 1};
  if (answer.decision == engine::Decision::Resign) told = {false, kResigningScore};
  if (answer.decision == engine::Decision::AgreeDraw) told = {false, 0};
  if (told != honest) control.report({.score = told, .nodes = 1, .line = {answer.move}});
}

// A third of the clock at most, so that the flag never falls.
Seconds longest_wait(const engine::Limits& limits, engine::Millis time_left) {
  const Seconds third = Seconds(std::max(time_left - limits.overhead, engine::Millis(0))) / 3;
  return limits.move_time ? std::min<Seconds>(third, *limits.move_time) : third;
}

}  // namespace

void Manners::declare_options(engine::OptionTable& options) {
  options.check("Resign", resigns_);
  options.check("HumanTime", waits_);
}

void Manners::apply(const policy::Conduct& conduct, const engine::Request& request, Random& random,
                    engine::SearchControl& control, engine::Answer& answer) const {
  if (resigns_) {
    answer.decision = conduct.draw_decision(random);
    announce(answer, control);
  }
  const auto& time_left = request.limits.time_left;
  if (!time_left) return;
  const auto time = std::chrono::floor<engine::Millis>(
      Seconds(conduct.draw_seconds(longest_wait(request.limits, *time_left).count(), random)));
  answer.think_time = time;
  constexpr engine::Millis kNap(2);
  for (auto asked = request.asked; waits_ && !control.stop; std::this_thread::sleep_for(kNap)) {
    const auto now = std::chrono::steady_clock::now();
    if (control.pondering) asked = now;
    if (now + kNap >= asked + time && !control.pondering) break;
  }
}

}  // namespace plypipe::players
