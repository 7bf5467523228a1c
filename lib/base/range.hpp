#pragma once

#include <cstdint>

namespace plypipe::inline base {

// Both ends count.
struct Range {
  int least, most;

  bool holds(int value) const { return value >= least && value <= most; }
};

// One of `count` disjoint parts that together make the whole, as in `--shard I/N`.
struct Shard {
  std::uint64_t number = 1;  // From 1.
  std::uint64_t count = 1;

  bool holds(std::uint64_t key) const { return key % count == number - 1; }
};

}  // namespace plypipe::inline base
