#pragma once

#include <string>

#include "nn/matrix.hpp"
#include "nn/parameters.hpp"
#include "nn/rounded_linear.hpp"

namespace plypipe {

// out = in * weight + bias, with a row a sample.
//
// A layer holds only slots. Its passes take all the model's weights, and a backward pass adds to the model's
// whole gradient. `d_x` is always the gradient of the loss with respect to `x`.
class Linear {
 public:
  // Adds NAME.weight, of shape [inputs, outputs] as in GPT-2, and NAME.bias.
  Linear(Parameters& parameters, const std::string& name, std::size_t inputs, std::size_t outputs,
         float deviation);

  std::size_t outputs() const { return bias_.size; }

  void forward(std::span<const float> weights, ConstMatrix in, Matrix out) const;
  // Overwrites `d_in`.
  void backward(std::span<const float> weights, ConstMatrix in, ConstMatrix d_out, Matrix d_in,
                std::span<float> gradient) const;

  RoundedLinear rounded(std::span<const float> weights) const {
    return {as_matrix(weight_.in(weights), outputs()), bias_.in(weights)};
  }

 private:
  Slot weight_, bias_;
};

}  // namespace plypipe
