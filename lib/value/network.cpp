#include "value/network.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/error.hpp"

namespace plypipe::value {
namespace {

std::vector<float> weights_within(const Safetensors& file, std::string_view name, const Shape& shape,
                                  float limit) {
  std::vector<float> weights = file.floats(name, shape);
  if (std::any_of(weights.begin(), weights.end(), [&](float weight) { return std::abs(weight) > limit; }))
    throw Error(file.name(),
                fmt::format("{} has a value beyond {}, too large for integer inference", name, limit));
  return weights;
}

}  // namespace

Network::Network(std::size_t hidden_units, Architecture chosen)
    : architecture(chosen),
      hidden(hidden_units),
      hidden_weights(chosen.features() * hidden),
      hidden_bias(hidden),
      output_weights(2 * hidden * chosen.output_buckets),
      output_bias(chosen.output_buckets) {}

Network with_architecture(const Network& network, const Architecture& architecture) {
  Network wider(network.hidden, architecture);
  for (const auto array :
       {&Network::hidden_weights, &Network::hidden_bias, &Network::output_weights, &Network::output_bias})
    for (std::size_t i = 0; i < (wider.*array).size(); ++i)
      (wider.*array)[i] = (network.*array)[i % (network.*array).size()];
  return wider;
}

float logit_for_mover(const Network& network, const Position& position) {
  const std::size_t bucket = network.architecture.output_bucket(std::popcount(position.occupied()));
  float output = network.output_bias[bucket];
  const float* weight = &network.output_weights[2 * network.hidden * bucket];
  for (const Color side : {position.mover(), ~position.mover()}) {
    const Perspective view(network.architecture, side, position.king(side));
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

Network read_value_tensors(const Safetensors& file, const std::string& prefix, int version) {
  const std::size_t hidden = file.shape(prefix + "hidden.bias", 1)[0];
  if (hidden == 0 || hidden % Network::kHiddenStep != 0 || hidden > Network::kMostHidden)
    throw Error(file.name(), fmt::format("has {} hidden units, not a multiple of {} up to {}", hidden,
                                         Network::kHiddenStep, Network::kMostHidden));
  constexpr float kLimit = Network::kWeightLimit;
  Network network(hidden, kArchitectures[version - 1]);
  network.hidden_weights =
      weights_within(file, prefix + "hidden.weight", {network.architecture.features(), hidden}, kLimit);
  network.hidden_bias = weights_within(file, prefix + "hidden.bias", {hidden}, kLimit);
  const std::size_t buckets = network.architecture.output_buckets;
  network.output_weights = weights_within(file, prefix + "output.weight", {2 * buckets, hidden}, kLimit);
  network.output_bias = weights_within(file, prefix + "output.bias", {buckets}, Network::kOutputBiasLimit);
  return network;
}

Network read_value_network(const Safetensors& file) {
  Network network = read_value_tensors(file, "", require_kind(file, kValueKind));
  network.metadata = file.metadata();
  return network;
}

Network load_value_network(const std::string& path) { return read_value_network(Safetensors::open(path)); }

void add_value_tensors(const Network& network, const std::string& prefix, SafetensorsWriter& file) {
  file.add(prefix + "hidden.weight", {network.architecture.features(), network.hidden},
           network.hidden_weights);
  file.add(prefix + "hidden.bias", {network.hidden}, network.hidden_bias);
  file.add(prefix + "output.weight", {2 * network.output_bias.size(), network.hidden},
           network.output_weights);
  file.add(prefix + "output.bias", {network.output_bias.size()}, network.output_bias);
}

void save_value_network(const Network& network, const std::string& path) {
  SafetensorsWriter file(network.metadata);
  file.set("kind", std::string(kValueKind.name));
  file.set("version", std::to_string(network.architecture.version));
  add_value_tensors(network, "", file);
  file.write(path);
}

}  // namespace plypipe::value
