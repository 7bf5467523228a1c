#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace plypipe::inline base {

// XXH3. Stored splits and shards depend on these values, so the function can never change.
// To hash several pieces, pass each result as the next seed.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

// A set of hashes, for dropping duplicates. It takes 11 to 21 bytes a key, and half as much again
// while it grows.
class KeySet {
 public:
  bool contains(std::uint64_t key) const { return key == 0 ? has_zero_ : slots_[slot_for(key)] == key; }
  bool insert(std::uint64_t key);  // False if the key was there already.

 private:
  std::size_t slot_for(std::uint64_t key) const;

  std::vector<std::uint64_t> slots_ = std::vector<std::uint64_t>(16);  // A power of two; 0 is a free slot.
  std::size_t used_ = 0;
  bool has_zero_ = false;
};

}  // namespace plypipe::inline base
