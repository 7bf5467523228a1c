#include "value/network.hpp"

#include <algorithm>

namespace plypipe {

ValueNetwork::ValueNetwork(std::size_t hidden_units)
    : hidden(hidden_units),
      hidden_weights(kFeatureCount * hidden),
      hidden_bias(hidden),
      output_weights(2 * hidden) {}

float logit_for_mover(const ValueNetwork& network, const Position& position) {
  float output = network.output_bias;
  const float* weight = network.output_weights.data();
  for (const Color side : {position.mover(), ~position.mover()}) {
    const Perspective view(side, position.king(side));
    std::vector<float> sums = network.hidden_bias;
    for (const Square square : Squares(position.occupied())) {
      const auto row = network.row(view.feature(position.color_on(square), position.type_on(square), square));
      for (std::size_t unit = 0; unit < sums.size(); ++unit) sums[unit] += row[unit];
    }
    for (const float sum : sums) {
      const float active = std::clamp(sum, 0.0F, 1.0F);
      output += *weight++ * active * active;
    }
  }
  return output;
}

}  // namespace plypipe
