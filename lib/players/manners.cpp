#include "players/manners.hpp"

#include <algorithm>
#include <thread>
#include <utility>

namespace plypipe::players {
namespace {

using Seconds = std::chrono::duration<double>;

// While it lasts, the scores that are reported cannot be taken for a decision.
class PlainScores {
 public:
  explicit PlainScores(engine::SearchControl& control) : control_(control), listener_(control.on_info) {
    constexpr int kLowest = -9000;
    if (!listener_) return;
    control.on_info = [this](engine::SearchInfo info) {
      if (info.score && info.score->rank() < kLowest) info.score = {false, kLowest};
      if (info.score == Resigning::kAgrees) info.score = {false, 1};
      listener_(info);
    };
  }
  PlainScores(const PlainScores&) = delete;
  PlainScores& operator=(const PlainScores&) = delete;
  ~PlainScores() { control_.on_info = std::move(listener_); }

 private:
  engine::SearchControl& control_;
  std::function<void(const engine::SearchInfo&)> listener_;
};

// A third of the clock at most, so that a real flag never falls.
Seconds longest_wait(const engine::Limits& limits, engine::Millis time_left) {
  const Seconds third = Seconds(std::max(time_left - limits.overhead, engine::Millis(0))) / 3;
  return limits.move_time ? std::min<Seconds>(third, *limits.move_time) : third;
}

}  // namespace

Resigning::Resigning(std::unique_ptr<engine::Engine> inner, std::shared_ptr<engine::Sampler> sampler,
                     std::function<bool(const History&)> is_lost)
    : Wrapper(std::move(inner)), sampler_(std::move(sampler)), is_lost_(std::move(is_lost)) {
  options().check("Resign", resigns_);
}

engine::Answer Resigning::think(const engine::Request& request, engine::SearchControl& control) {
  using enum engine::Decision;
  if (!resigns_) return Wrapper::think(request, control);
  engine::Answer answer;
  {
    const PlainScores plain(control);
    answer = Wrapper::think(request, control);
  }
  const std::optional<engine::Conduct>& conduct = answer.evaluation.conduct;
  if (!conduct || sampler_->only_asks(request)) return answer;
  Random random = sampler_->random_for(request);
  answer.decision = conduct->draw_decision(random);
  if (answer.decision == Resign && !is_lost_(request.game)) answer.decision = PlayOn;
  if (answer.decision != PlayOn)
    control.report(
        {.score = answer.decision == Resign ? kResigns : kAgrees, .nodes = 1, .line = {answer.move}});
  return answer;
}

Clock::Clock(std::unique_ptr<engine::Engine> inner, std::shared_ptr<engine::Sampler> sampler)
    : Wrapper(std::move(inner)), sampler_(std::move(sampler)) {
  options().check("HumanTime", waits_);
}

engine::Answer Clock::think(const engine::Request& request, engine::SearchControl& control) {
  engine::Answer answer = Wrapper::think(request, control);
  const std::optional<engine::Conduct>& conduct = answer.evaluation.conduct;
  const auto& time_left = request.limits.time_left;
  if (!conduct || !time_left || sampler_->only_asks(request)) return answer;
  Random random = sampler_->random_for(request);
  // No record tells how long a first move took, so the model has not learned it.
  const Seconds drawn(request.game.now.move_number() == 1 ? 0 : conduct->draw_seconds(random));
  const auto time = std::chrono::floor<engine::Millis>(
      waits_ ? std::min(drawn, longest_wait(request.limits, *time_left)) : drawn);
  answer.think_time = time;
  constexpr engine::Millis kNap(2);
  for (auto asked = request.asked; waits_ && !control.stop; std::this_thread::sleep_for(kNap)) {
    const auto now = std::chrono::steady_clock::now();
    if (control.pondering) asked = now;
    if (now + kNap >= asked + time && !control.pondering) break;
  }
  return answer;
}

}  // namespace plypipe::players
