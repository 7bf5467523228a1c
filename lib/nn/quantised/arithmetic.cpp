#include "nn/quantised/arithmetic.hpp"

#include <vector>

namespace plypipe::nn {

QuantisedWeights::QuantisedWeights(const Parameters& parameters) : floats(parameters.values()) {
  const std::vector<Parameter>& tensors = parameters.tensors();
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    const Slot slot = tensors[i].slot;
    const ConstMatrix values = as_matrix(parameters[slot], tensors[i].shape.back());
    if (tensors[i].role == Parameter::Role::Table) tables.try_emplace(slot.offset, values);
    if (tensors[i].role == Parameter::Role::Product)
      products.try_emplace(slot.offset, values, parameters[tensors[i + 1].slot]);
  }
}

}  // namespace plypipe::nn
