#pragma once

#include <string>

#include "nn/matrix.hpp"
#include "nn/parameters.hpp"

namespace plypipe::nn {

// Gives each row mean 0 and variance 1, then scales and shifts each column.
class LayerNorm {
 public:
  LayerNorm(Parameters& parameters, const std::string& name, std::size_t width, float epsilon);

  void forward(std::span<const float> weights, ConstMatrix in, Matrix out) const;
  // Adds to `d_in`, which suits a residual connection.
  void backward(std::span<const float> weights, ConstMatrix in, ConstMatrix d_out, Matrix d_in,
                std::span<float> gradient) const;

 private:
  Slot scale_, shift_;
  float epsilon_;
};

}  // namespace plypipe::nn
