#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "nn/learner.hpp"

namespace plypipe {

// For tests. Compares `gradient` with central differences of `loss`, which must read `values`, at the
// gradient's largest entries and at others spread over it. Returns the size of the difference over that of
// the gradient: about 0.001 when it is right, as floats are coarse, and near 1 when it is wrong.
double gradient_error(std::span<float> values, std::span<const float> gradient,
                      const std::function<double()>& loss, float step = 1e-2F);

struct GradientError {
  std::string tensor;
  double error;
};

// The same for each of a learner's tensors, on thread 0, with the same random numbers in every pass.
std::vector<GradientError> gradient_errors(Learner& learner, Batch batch, float step = 1e-2F);

}  // namespace plypipe
