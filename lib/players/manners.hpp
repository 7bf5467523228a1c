#pragma once

#include "engine/engine.hpp"
#include "policy/features/conditions.hpp"

namespace plypipe::players {

// The options Resign and HumanTime, by which a policy takes its time, resigns and agrees to draws.
class Manners {
 public:
  void declare_options(engine::OptionTable& options);
  bool resigns() const { return resigns_; }

  // Completes an answer whose move is chosen. With HumanTime it returns when the time is up.
  void apply(const policy::Conduct& conduct, const engine::Request& request, Random& random,
             engine::SearchControl& control, engine::Answer& answer) const;

 private:
  bool resigns_ = true, waits_ = false;
};

}  // namespace plypipe::players
