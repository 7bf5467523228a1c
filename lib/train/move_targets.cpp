#include "train/move_targets.hpp"

#include <algorithm>

namespace plypipe::train {

nn::CrossEntropy move_loss(std::span<float> logits, std::span<const MoveTarget> targets) {
  const std::size_t best = std::ranges::max(targets, {}, &MoveTarget::share).logit;
  float above_best = 0;
  for (const auto& [logit, share] : targets) above_best += share * (logits[logit] - logits[best]);
  nn::CrossEntropy result = nn::cross_entropy(logits, best);
  for (const auto& [logit, share] : targets) {
    if (logit == best) continue;
    logits[logit] -= share;
    logits[best] += share;
  }
  result.loss -= above_best;
  return result;
}

}  // namespace plypipe::train
