#include "nn/parameters.hpp"

#include <algorithm>

namespace plypipe::nn {

Slot Parameters::add(Parameter parameter) {
  constexpr std::size_t kLine = kCacheLine / sizeof(float);
  parameter.slot = {values_.size(), element_count(parameter.shape)};
  values_.resize(values_.size() + (parameter.slot.size + kLine - 1) / kLine * kLine);
  return tensors_.emplace_back(std::move(parameter)).slot;
}

std::size_t Parameters::count() const {
  std::size_t count = 0;
  for (const Parameter& tensor : tensors_) count += tensor.slot.size;
  return count;
}

void Parameters::randomise(Seed seed) {
  for (const Parameter& tensor : tensors_) {
    Random random(seed, tensor.slot.offset);
    for (float& value : (*this)[tensor.slot])
      value = std::clamp(tensor.mean + tensor.deviation * static_cast<float>(random.normal()), -tensor.limit,
                         tensor.limit);
  }
}

void Parameters::load(const Safetensors& file) {
  for (const Parameter& tensor : tensors_) {
    const std::vector<float> stored = file.floats(tensor.name, tensor.shape);
    std::copy(stored.begin(), stored.end(), (*this)[tensor.slot].begin());
  }
}

void Parameters::store(SafetensorsWriter& file) const {
  for (const Parameter& tensor : tensors_) file.add(tensor.name, tensor.shape, (*this)[tensor.slot]);
}

}  // namespace plypipe::nn
