#include "train/move_targets.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace plypipe::train {

nn::CrossEntropy move_loss(std::span<float> logits, std::span<const MoveTarget> targets, float regret) {
  const MoveTarget best = std::ranges::max(targets, {}, &MoveTarget::share);
  if (targets.size() == 1 && regret == 0) return nn::cross_entropy(logits, best.logit);

  const bool is_best = logits[best.logit] == std::ranges::max(logits);
  float entropy = 0;
  for (const auto& [logit, share] : targets) entropy -= share * logits[logit];
  entropy += nn::softmax(logits);

  // Each target's probability, times the regret that it saves beside a move without a share.
  std::vector<float> savings;
  savings.reserve(targets.size());
  float saved = 0;
  for (const auto& [logit, share] : targets)
    saved += savings.emplace_back(logits[logit] * std::max(kMostRegret - std::log(best.share / share), 0.0F));

  const float scale = 1 - regret + regret * saved;
  for (float& probability : logits) probability *= scale;
  for (std::size_t i = 0; i < targets.size(); ++i)
    logits[targets[i].logit] -= (1 - regret) * targets[i].share + regret * savings[i];
  return {(1 - regret) * entropy + regret * (kMostRegret - saved), is_best};
}

}  // namespace plypipe::train
