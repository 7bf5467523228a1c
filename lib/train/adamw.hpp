#pragma once

#include <cstddef>

namespace plypipe::train {

// The numbers of one AdamW step that all weights of a tensor share.
struct AdamWStep {
  float gradient_scale;
  float beta1, beta2, epsilon;
  float step_size;       // The learning rate over the first moment's bias correction.
  float variance_scale;  // One over the second moment's bias correction.
  float kept;            // What weight decay leaves of a weight.
  float limit;
};

// Also zeroes the gradient.
void adamw_update(const AdamWStep& step, float* weights, float* gradient, float* mean, float* variance,
                  std::size_t size);

// Adds `from` to `to`, and zeroes it.
void drain_into(float* from, float* to, std::size_t size);

float sum_of_squares(const float* values, std::size_t size);

}  // namespace plypipe::train
