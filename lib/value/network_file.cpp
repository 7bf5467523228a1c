#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "value/network.hpp"

namespace plypipe {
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

ValueNetwork read_value_tensors(const Safetensors& file, const std::string& prefix) {
  const std::size_t hidden = file.shape(prefix + "hidden.bias", 1)[0];
  if (hidden == 0 || hidden % ValueNetwork::kHiddenStep != 0 || hidden > ValueNetwork::kMostHidden)
    throw Error(file.name(), fmt::format("has {} hidden units, not a multiple of {} up to {}", hidden,
                                         ValueNetwork::kHiddenStep, ValueNetwork::kMostHidden));
  constexpr float kLimit = ValueNetwork::kWeightLimit;
  ValueNetwork network(hidden);
  network.hidden_weights = weights_within(file, prefix + "hidden.weight", {kFeatureCount, hidden}, kLimit);
  network.hidden_bias = weights_within(file, prefix + "hidden.bias", {hidden}, kLimit);
  network.output_weights = weights_within(file, prefix + "output.weight", {2, hidden}, kLimit);
  network.output_bias = weights_within(file, prefix + "output.bias", {1}, ValueNetwork::kOutputBiasLimit)[0];
  return network;
}

ValueNetwork read_value_network(const Safetensors& file) {
  require_kind(file, kValueKind);
  ValueNetwork network = read_value_tensors(file, "");
  network.metadata = file.metadata();
  return network;
}

ValueNetwork load_value_network(const std::string& path) {
  return read_value_network(Safetensors::open(path));
}

void add_value_tensors(const ValueNetwork& network, const std::string& prefix, SafetensorsWriter& file) {
  file.add(prefix + "hidden.weight", {kFeatureCount, network.hidden}, network.hidden_weights);
  file.add(prefix + "hidden.bias", {network.hidden}, network.hidden_bias);
  file.add(prefix + "output.weight", {2, network.hidden}, network.output_weights);
  file.add(prefix + "output.bias", {1}, std::span(&network.output_bias, 1));
}

void save_value_network(const ValueNetwork& network, const std::string& path) {
  SafetensorsWriter file(network.metadata);
  file.set("kind", std::string(kValueKind.name));
  file.set("version", std::to_string(kValueKind.version));
  add_value_tensors(network, "", file);
  file.write(path);
}

}  // namespace plypipe
