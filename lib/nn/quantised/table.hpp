#pragma once

#include "nn/bags.hpp"
#include "nn/matrix.hpp"

namespace plypipe::nn {

// A trained table for EmbeddingBags in 16-bit integers, which take half the cache and half the additions.
// Each value is within a thousandth of its column's largest.
class QuantisedTable {
 public:
  explicit QuantisedTable(ConstMatrix table);

  // For each row of `out`: the row of `in`, which may be `out`, plus the sum of a bag, from `first` on.
  void add_sums(const EmbeddingBags& bags, std::size_t first, ConstMatrix in, Matrix out) const;

 private:
  Floats steps_;
  Aligned<std::int16_t> values_;
};

}  // namespace plypipe::nn
