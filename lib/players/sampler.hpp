#pragma once

#include "base/random.hpp"
#include "engine/engine.hpp"

namespace plypipe::players {

// The options Temperature and Seed of a player that draws its moves.
class Sampler {
 public:
  // If the default seed is 0, that seed draws from the entropy of the system.
  Sampler(double temperature, int seed) : temperature_(temperature), seed_(seed), zero_is_fresh_(seed == 0) {}

  void declare_options(engine::OptionTable& options);
  void new_game() { draws_ = 0; }

  double temperature() const { return temperature_; }
  // From the driver's numbers if it gives any. Else a game repeats whichever games came before it, yet asking
  // twice
  // draws twice.
  Random random_for(const engine::Request& request);

 private:
  double temperature_;
  int seed_;
  bool zero_is_fresh_;
  std::uint64_t draws_ = 0;
};

}  // namespace plypipe::players
