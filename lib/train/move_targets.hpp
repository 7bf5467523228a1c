#pragma once

#include <span>

#include "nn/softmax.hpp"

namespace plypipe::train {

// What a model of moves learns of a position: the shares of a search, or one move that has them all.
struct MoveTarget {
  std::size_t logit;
  float share;  // Those of a position add up to 1.
};

// The cross-entropy. Replaces the logits with its gradient. `targets` is not empty, and the best is the one
// with the largest share.
nn::CrossEntropy move_loss(std::span<float> logits, std::span<const MoveTarget> targets);

}  // namespace plypipe::train
