#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tensors/record.hpp"

namespace plypipe::value {

// Examples as lists of their active features.
class SparseBatch {
 public:
  struct Piece {
    std::uint16_t for_mover, for_other;  // Its feature as each side sees it, times the batch's stride.
  };
  struct Example {
    std::span<const Piece> pieces;
    float score_for_mover;
  };

  // Each record's label is White's expected score. The stride is at most 64.
  SparseBatch(std::span<const tensors::TensorRecord> records, unsigned stride);
  SparseBatch(const SparseBatch&) = delete;
  SparseBatch& operator=(const SparseBatch&) = delete;

  // In order of their number of pieces, so that the CPU can guess where each loop over pieces ends.
  std::span<const Example> examples() const { return examples_; }

 private:
  std::vector<Piece> pieces_;
  std::vector<Example> examples_;
};

}  // namespace plypipe::value
