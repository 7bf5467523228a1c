#include "nn/draw.hpp"

#include <algorithm>
#include <cmath>

namespace plypipe {

std::size_t draw(std::span<const float> logits, double temperature, Random& random) {
  const std::size_t best = std::max_element(logits.begin(), logits.end()) - logits.begin();
  if (temperature == 0) return best;
  const auto weight = [&](float logit) { return std::exp((logit - logits[best]) / temperature); };
  double total = 0;
  for (const float logit : logits) total += weight(logit);
  double left = random.uniform() * total;
  for (std::size_t i = 0; i < logits.size(); ++i) {
    left -= weight(logits[i]);
    if (left < 0) return i;
  }
  return best;
}

}  // namespace plypipe
