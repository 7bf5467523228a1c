#pragma once

#include "base/random.hpp"
#include "uci/served_engine.hpp"

namespace plypipe {

// The options Temperature and Seed of a player that draws its moves.
class Dice {
 public:
  // If the default seed is 0, that seed draws from the entropy of the system.
  Dice(double temperature, int seed) : temperature_(temperature), seed_(seed), zero_is_fresh_(seed == 0) {}

  void declare_options(OptionTable& options);
  void new_game() { throws_ = 0; }

  double temperature() const { return temperature_; }
  // A game repeats whichever games came before it, yet asking twice draws twice.
  Random throw_for(const GameSoFar& game);

 private:
  double temperature_;
  int seed_;
  bool zero_is_fresh_;
  std::uint64_t throws_ = 0;
};

}  // namespace plypipe
