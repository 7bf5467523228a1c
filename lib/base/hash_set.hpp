#pragma once

#include <cstdint>
#include <vector>

namespace plypipe {

// A set of 64-bit hashes in 11 to 22 bytes each, where std::unordered_set takes 40.
class HashSet {
 public:
  bool insert(std::uint64_t hash);  // False if it was there already.

 private:
  bool place(std::uint64_t hash);

  std::vector<std::uint64_t> slots_ = std::vector<std::uint64_t>(1024);  // Zero is a free slot.
  std::size_t size_ = 0;
  bool has_zero_ = false;
};

}  // namespace plypipe
