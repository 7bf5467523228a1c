#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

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

// Examples as lists of their active features.
class SparseBatch {
 public:
  struct Piece {
    std::uint16_t for_mover, for_other;  // Its feature as each side sees it.
  };
  struct Example {
    std::span<const Piece> pieces;
    float score_for_mover;
    std::uint32_t bucket;  // Of the output.
  };

  // Each record's label is White's expected score.
  SparseBatch(std::span<const tensors::TensorRecord> records, const Architecture& architecture);
  SparseBatch(const SparseBatch&) = delete;
  SparseBatch& operator=(const SparseBatch&) = delete;

  // In order of their number of pieces, so that the CPU can guess where each loop over pieces ends.
  std::span<const Example> examples() const { return examples_; }

 private:
  std::vector<Piece> pieces_;
  std::vector<Example> examples_;
};

}  // namespace plypipe::value
