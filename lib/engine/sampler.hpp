#pragma once

#include "base/random.hpp"
#include "engine/engine.hpp"

namespace plypipe::engine {

// The options Temperature and Seed, which all engines of one player's stack share.
class Sampler {
 public:
  explicit Sampler(double temperature) : temperature_(temperature) {}

  void declare_options(OptionTable& options);
  void new_game() { draws_ = 0; }

  double temperature() const { return temperature_; }
  // Whether the request is for the model's likeliest move and nothing else.
  bool only_asks(const Request& request) const { return request.limits.nodes == 1 && temperature_ == 0; }
  // From the driver's numbers if it gives any. Else the seed 0 draws from the entropy of the system, and with
  // another a game repeats whichever games came before it, yet asking twice draws twice.
  Random random_for(const Request& request);

 private:
  double temperature_;
  int seed_ = 0;
  std::uint64_t draws_ = 0;
};

}  // namespace plypipe::engine
