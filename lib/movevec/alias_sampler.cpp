#include "movevec/alias_sampler.hpp"

#include <numeric>

namespace plypipe::movevec {

AliasSampler::AliasSampler(std::span<const double> weights) {
  const double mean =
      std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(weights.size());
  std::vector<double> left;  // In slots.
  std::vector<std::uint32_t> light, heavy;
  for (std::uint32_t i = 0; i < weights.size(); ++i) {
    slots_.push_back({0, i});
    left.push_back(weights[i] / mean);
    (left[i] < 1 ? light : heavy).push_back(i);
  }
  // A heavy index fills up the slot of a light one, and may become light by that.
  while (!light.empty() && !heavy.empty()) {
    const std::uint32_t own = light.back(), alias = heavy.back();
    light.pop_back();
    slots_[own] = {static_cast<std::uint32_t>(left[own] * 0x1p32), alias};
    left[alias] -= 1 - left[own];
    if (left[alias] < 1) {
      heavy.pop_back();
      light.push_back(alias);
    }
  }
}

}  // namespace plypipe::movevec
