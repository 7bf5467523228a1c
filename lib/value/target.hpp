#pragma once

#include <cmath>
#include <optional>

#include "tensors/record.hpp"
#include "value/network.hpp"

namespace plypipe::value {

inline float sigmoid(float logit) { return 1 / (1 + std::exp(-logit)); }

// What a network learns. Every label is turned into an expected score from 0 to 1, which keeps a mate or a
// lost queen from outweighing the close positions in which games are decided.
struct Target {
  tensors::Label label = tensors::Label::Progress;
  float blend = 0;  // The weight of the game's result, where it is known.

  // Nothing if the record lacks the label.
  std::optional<float> score_for_white(const tensors::TensorRecord& record) const;
};

// The way back, from a network's output to a label's own scale.
float label_from_logit(tensors::Label label, float logit_for_white);

// The label that a network has learned. Throws Error if its metadata does not say.
tensors::Label learned_label(const Network& network);

}  // namespace plypipe::value
