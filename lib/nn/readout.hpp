#pragma once

#include <string>

#include "nn/matrix.hpp"
#include "nn/parameters.hpp"

namespace plypipe::nn {

// One number from each row: weight . max(row, 0).
class Readout {
 public:
  Readout(Parameters& parameters, const std::string& name, std::size_t width, float deviation)
      : weight_(parameters.add({.name = name + ".weight", .shape = {width}, .deviation = deviation})) {}

  void forward(std::span<const float> weights, ConstMatrix in, std::span<float> out) const;
  // Overwrites `d_in`, which may be `in` itself.
  void backward(std::span<const float> weights, ConstMatrix in, std::span<const float> d_out, Matrix d_in,
                std::span<float> gradient) const;

 private:
  Slot weight_;
};

}  // namespace plypipe::nn
