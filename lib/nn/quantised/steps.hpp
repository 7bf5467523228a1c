#pragma once

#include <algorithm>
#include <cmath>

#include "nn/matrix.hpp"

// A rounded number is a whole count of steps.

namespace plypipe::nn {

inline constexpr float kLeastRange = 1e-12F;  // So that zeros, too, have a step to divide by.

// For each column, the step that makes its largest value `largest` steps.
inline Floats column_steps(ConstMatrix values, float largest) {
  Floats steps(values.columns, kLeastRange);
  for (std::size_t row = 0; row < values.rows; ++row)
    for (std::size_t i = 0; i < values.columns; ++i) steps[i] = std::max(steps[i], std::abs(values[row][i]));
  for (float& step : steps) step /= largest;
  return steps;
}

inline int in_steps(float value, float step) {
  return static_cast<int>(value / step + std::copysign(0.5F, value));
}

}  // namespace plypipe::nn
