#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace plypipe::movevec {

// Draws an index in proportion to its weight, in constant time, by Walker's alias method.
class AliasSampler {
 public:
  explicit AliasSampler(std::span<const double> weights);  // At least one must be above 0.

  // The high half of the bits picks a slot, and the low half one of its two indices.
  std::uint32_t draw(std::uint64_t random_bits) const {
    const auto own = static_cast<std::uint32_t>((random_bits >> 32) * slots_.size() >> 32);
    const Slot slot = slots_[own];
    // No branch: it would be mispredicted half the time.
    return slot.alias ^
           ((own ^ slot.alias) & -std::uint32_t{static_cast<std::uint32_t>(random_bits) < slot.own_share});
  }

 private:
  struct Slot {
    std::uint32_t own_share, alias;  // The share is out of 2^32.
  };

  std::vector<Slot> slots_;
};

}  // namespace plypipe::movevec
