#pragma once

#include <limits>
#include <span>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "io/safetensors.hpp"
#include "nn/matrix.hpp"

namespace plypipe::nn {

// Where one tensor lies, among the weights and equally in a gradient. It starts on a cache line.
struct Slot {
  std::size_t offset = 0, size = 0;

  template <class T>
  std::span<T> in(std::span<T> all) const {
    return all.subspan(offset, size);
  }
};

struct Parameter {
  // What quantisation makes of it. The bias of a product is the next tensor.
  enum class Role { Other, Product, Table };

  std::string name;  // In the model file.
  Shape shape;
  float mean = 0, deviation = 0;                    // Of the normal distribution that it starts from.
  bool decays = true;                               // Whether weight decay applies.
  float limit = std::numeric_limits<float>::max();  // Each step leaves it within this of 0, to quantise well.
  Role role = Role::Other;
  Slot slot;  // Filled in by Parameters::add.
};

// All of a model's weights in one array, so that optimisers and checkpoints need not know the model.
class Parameters {
 public:
  Slot add(Parameter parameter);  // Starts as zeros. Invalidates spans, but not slots.

  std::span<float> operator[](Slot slot) { return slot.in(values()); }
  std::span<const float> operator[](Slot slot) const { return slot.in(values()); }

  std::span<float> values() { return values_; }  // With padding between tensors, which stays 0.
  std::span<const float> values() const { return values_; }
  const std::vector<Parameter>& tensors() const { return tensors_; }
  std::size_t count() const;  // Without the padding.

  void randomise(Seed seed);
  void load(const Safetensors& file);  // Throws Error for a tensor that is missing or of another shape.
  void store(SafetensorsWriter& file) const;

 private:
  std::vector<Parameter> tensors_;
  Floats values_;
};

}  // namespace plypipe::nn
