#include "value/target.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace plypipe {
namespace {

// A mate that is this many plies further off is half as good.
constexpr float kMateHalfLife = 40;
// An even position is infinitely far from mate on that scale, so predictions stop here.
constexpr float kFarthestMate = 200;

float as_score(const TensorRecord& record, Label label, float value) {
  if (label == Label::Eval) return sigmoid(value / ValueNetwork::kCentipawnsPerLogit);
  if (label == Label::Mate)
    value = (mating_side(record) == White ? 1.0F : -1.0F) * std::exp2(-std::abs(value) / kMateHalfLife);
  return (1 + value) / 2;
}

}  // namespace

std::optional<float> Target::score_for_white(const TensorRecord& record) const {
  const std::optional<float> value = label_of(record, label);
  if (!value) return std::nullopt;
  const float score = as_score(record, label, *value);
  const std::optional<float> result = label_of(record, Label::Result);
  return result ? std::lerp(score, as_score(record, Label::Result, *result), blend) : score;
}

float label_from_logit(Label label, float logit_for_white) {
  if (label == Label::Eval)
    return std::clamp<float>(logit_for_white * ValueNetwork::kCentipawnsPerLogit, -kMateScore, kMateScore);
  const float lead = std::tanh(logit_for_white / 2);  // From -1 to 1.
  if (label != Label::Mate) return lead;
  return std::copysign(std::min(-kMateHalfLife * std::log2(std::abs(lead)), kFarthestMate), lead);
}

Label learned_label(const ValueNetwork& network) {
  const auto entry = network.metadata.find("label");
  const auto label = entry == network.metadata.end() ? std::nullopt : label_named(entry->second);
  if (!label) throw Error("the network's metadata names no label that this release knows");
  return *label;
}

}  // namespace plypipe
