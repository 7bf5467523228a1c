#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "nn/matrix.hpp"

namespace plypipe::nn {

// Lists of categories, each of which stands for the sum of its rows in a table.
class EmbeddingBags {
 public:
  using Id = std::uint16_t;

  void add(Id id) { ids_.push_back(id); }
  void close() { starts_.push_back(static_cast<std::uint32_t>(ids_.size())); }  // Ends a bag.
  void clear() {
    ids_.clear();
    starts_.resize(1);
  }

  std::size_t size() const { return starts_.size() - 1; }
  std::span<const Id> operator[](std::size_t bag) const {
    return std::span(ids_).subspan(starts_[bag], starts_[bag + 1] - starts_[bag]);
  }

 private:
  std::vector<Id> ids_;
  std::vector<std::uint32_t> starts_{0};
};

inline constexpr std::size_t kBagColumns = 32;  // A table's width is a multiple of this.

// Adds to each row of `out` the sum of a bag, from `first` on.
void add_bag_sums(ConstMatrix table, const EmbeddingBags& bags, std::size_t first, Matrix out);
void bag_sums_backward(const EmbeddingBags& bags, ConstMatrix d_out, Matrix d_table);

}  // namespace plypipe::nn
