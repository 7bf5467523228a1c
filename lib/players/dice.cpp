#include "players/dice.hpp"

#include <fmt/core.h>

#include <limits>
#include <random>

#include "base/error.hpp"
#include "base/text.hpp"

namespace plypipe {

void Dice::declare_options(OptionTable& options) {
  options.text("Temperature", fmt::format("{}", temperature_), [this](std::string_view text) {
    const auto value = parse_number<double>(trim(text));
    if (!(value && *value >= 0 && *value <= 100))
      throw Error(excerpt(text) + " is not a number from 0 to 100");
    temperature_ = *value;
  });
  options.spin("Seed", seed_, {0, std::numeric_limits<int>::max()}, [this](int seed) {
    seed_ = seed;
    throws_ = 0;
  });
}

Random Dice::throw_for(const GameSoFar& game) {
  std::uint64_t stream = scramble(++throws_);
  for (const Move move : game.moves) stream = scramble(stream + move.bits());
  const bool fresh = zero_is_fresh_ && seed_ == 0;
  return Random(Seed{fresh ? std::random_device()() : static_cast<std::uint64_t>(seed_)}, stream);
}

}  // namespace plypipe
