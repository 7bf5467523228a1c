#include "train/move_targets.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace plypipe::train {
namespace {

// A model plays its likeliest move, so the regret is that of a draw at a low temperature. At 1, most of it
// would come from moves that are never played, and shunning those makes the model timid.
constexpr float kSharpness = 3;

// `logits` become its gradient.
float expected_regret(std::span<float> logits, std::span<const MoveTarget> targets, float largest_share) {
  for (float& logit : logits) logit *= kSharpness;
  nn::softmax(logits);
  // Each target's probability, times the regret that it saves beside a move without a share.
  std::vector<float> savings;
  savings.reserve(targets.size());
  float saved = 0;
  for (const auto& [logit, share] : targets)
    saved +=
        savings.emplace_back(logits[logit] * std::max(kMostRegret - std::log(largest_share / share), 0.0F));
  for (float& probability : logits) probability *= kSharpness * saved;
  for (std::size_t i = 0; i < targets.size(); ++i) logits[targets[i].logit] -= kSharpness * savings[i];
  return kMostRegret - saved;
}

}  // namespace

nn::CrossEntropy move_loss(std::span<float> logits, std::span<const MoveTarget> targets, float regret) {
  const MoveTarget best = std::ranges::max(targets, {}, &MoveTarget::share);
  if (targets.size() == 1 && regret == 0) return nn::cross_entropy(logits, best.logit);

  const bool is_best = logits[best.logit] == std::ranges::max(logits);
  std::vector<float> d_regret(logits.begin(), regret > 0 ? logits.end() : logits.begin());
  const float lost = regret > 0 ? expected_regret(d_regret, targets, best.share) : 0;

  float entropy = 0;
  for (const auto& [logit, share] : targets) entropy -= share * logits[logit];
  entropy += nn::softmax(logits);
  for (const auto& [logit, share] : targets) logits[logit] -= share;
  for (std::size_t i = 0; i < d_regret.size(); ++i) logits[i] += regret * (d_regret[i] - logits[i]);
  return {std::lerp(entropy, lost, regret), is_best};
}

}  // namespace plypipe::train
