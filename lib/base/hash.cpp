#include "base/hash.hpp"

#include <xxhash.h>

#include <utility>

#include "base/random.hpp"

namespace plypipe::inline base {

std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

bool KeySet::insert(std::uint64_t key) {
  if (key == 0) return !std::exchange(has_zero_, true);
  if (std::exchange(slots_[slot_for(key)], key) == key) return false;
  if (++used_ * 4 > slots_.size() * 3)
    for (const std::uint64_t old : std::exchange(slots_, std::vector<std::uint64_t>(2 * slots_.size())))
      if (old != 0) slots_[slot_for(old)] = old;
  return true;
}

// The slot that holds the key, or else the free one where it belongs.
std::size_t KeySet::slot_for(std::uint64_t key) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t i = scramble(key) & mask;
  while (slots_[i] != 0 && slots_[i] != key) i = (i + 1) & mask;
  return i;
}

}  // namespace plypipe::inline base
