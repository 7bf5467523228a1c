#include "base/hash_set.hpp"

#include <utility>

namespace plypipe {

bool HashSet::place(std::uint64_t hash) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = hash & mask;
  while (slots_[slot] != 0 && slots_[slot] != hash) slot = (slot + 1) & mask;
  return std::exchange(slots_[slot], hash) == 0;
}

bool HashSet::insert(std::uint64_t hash) {
  if (hash == 0) return !std::exchange(has_zero_, true);
  if (!place(hash)) return false;
  if (++size_ > slots_.size() / 4 * 3)
    for (const std::uint64_t old : std::exchange(slots_, std::vector<std::uint64_t>(2 * slots_.size())))
      if (old != 0) place(old);
  return true;
}

}  // namespace plypipe
