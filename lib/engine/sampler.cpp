#include "engine/sampler.hpp"

#include <fmt/format.h>

#include <limits>
#include <random>

#include "base/error.hpp"
#include "base/text.hpp"

namespace plypipe::engine {

void Sampler::declare_options(OptionTable& options) {
  options.text("Temperature", fmt::format("{}", temperature_), [this](std::string_view text) {
    const auto value = parse_number<double>(trim(text));
    if (!(value && *value >= 0 && *value <= 100))
      throw Error(excerpt(text) + " is not a number from 0 to 100");
    temperature_ = *value;
  });
  options.spin("Seed", seed_, {0, std::numeric_limits<int>::max()}, [this](int seed) {
    seed_ = seed;
    draws_ = 0;
  });
}

Random Sampler::random_for(const Request& request) {
  if (request.random != nullptr)
    return Random(Seed{static_cast<std::uint64_t>(seed_)}, request.random->bits());
  std::uint64_t stream = scramble(++draws_);
  for (const Move move : request.game.moves) stream = scramble(stream + move.bits());
  return Random(Seed{seed_ == 0 ? std::random_device()() : static_cast<std::uint64_t>(seed_)}, stream);
}

}  // namespace plypipe::engine
