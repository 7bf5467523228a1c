#pragma once

#include <span>

#include "nn/softmax.hpp"

namespace plypipe::train {

// How a model of moves learns from the shares of a search, or from one move that has them all.
struct MoveTarget {
  std::size_t logit;
  float share;  // Above 0. Those of a position add up to 1.
};

// A move's regret is the log of the largest share over its own, which is what it loses, in units of the
// temperature of the shares. This is the most, and that of a move without a share.
inline constexpr float kMostRegret = 7;

// The loss is the expected regret of the model's move, with the weight `regret`, and the cross-entropy with
// the rest. Replaces the logits with its gradient. `targets` is not empty.
nn::CrossEntropy move_loss(std::span<float> logits, std::span<const MoveTarget> targets, float regret);

}  // namespace plypipe::train
