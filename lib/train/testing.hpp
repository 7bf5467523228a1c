#pragma once

#include "nn/testing.hpp"
#include "train/learner.hpp"

namespace plypipe::train {

struct GradientError {
  std::string tensor;
  double error;
};

// gradient_error for each of a learner's tensors, on thread 0, with the same random numbers in every pass.
inline std::vector<GradientError> gradient_errors(Learner& learner, RecordBatch batch, float step = 1e-2F) {
  nn::Parameters& parameters = learner.parameters();
  nn::Floats gradient(parameters.values().size()), unused(gradient.size());
  learner.run(batch, {.gradient = gradient});
  // These passes learn too, as dropout would be off in one that only scores.
  const auto loss = [&] { return learner.run(batch, {.gradient = unused}).loss; };

  std::vector<GradientError> errors;
  for (const nn::Parameter& tensor : parameters.tensors())
    errors.push_back({tensor.name, nn::gradient_error(parameters[tensor.slot],
                                                      tensor.slot.in(std::span(gradient)), loss, step)});
  return errors;
}

}  // namespace plypipe::train
