#include "value/target.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace plypipe::value {
namespace {

// A mate that is this many plies further off is half as good.
constexpr float kMateHalfLife = 40;
// An even position is infinitely far from mate on that scale, so predictions stop here.
constexpr float kFarthestMate = 200;

float as_score(const tensors::TensorRecord& record, tensors::Label label, float value) {
  if (label == tensors::Label::Eval) return sigmoid(value / Network::kCentipawnsPerLogit);
  if (label == tensors::Label::Mate)
    value = (mating_side(record) == White ? 1.0F : -1.0F) * std::exp2(-std::abs(value) / kMateHalfLife);
  return (1 + value) / 2;
}

}  // namespace

std::optional<float> Target::score_for_white(const tensors::TensorRecord& record) const {
  const std::optional<float> value = label_of(record, label);
  if (!value) return std::nullopt;
  const float score = as_score(record, label, *value);
  const std::optional<float> result = label_of(record, tensors::Label::Result);
  return result ? std::lerp(score, as_score(record, tensors::Label::Result, *result), blend) : score;
}

float label_from_logit(tensors::Label label, float logit_for_white) {
  if (label == tensors::Label::Eval)
    return std::clamp<float>(logit_for_white * Network::kCentipawnsPerLogit, -tensors::WhiteScore::kMate,
                             tensors::WhiteScore::kMate);
  const float lead = std::tanh(logit_for_white / 2);  // From -1 to 1.
  if (label != tensors::Label::Mate) return lead;
  return std::copysign(std::min(-kMateHalfLife * std::log2(std::abs(lead)), kFarthestMate), lead);
}

tensors::Label learned_label(const Network& network) {
  const auto entry = network.metadata.find("label");
  const auto label = entry == network.metadata.end() ? std::nullopt : tensors::label_named(entry->second);
  if (!label) throw Error("the network's metadata names no label that this release knows");
  return *label;
}

}  // namespace plypipe::value
