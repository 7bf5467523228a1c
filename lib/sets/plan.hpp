#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sets/manifest.hpp"

namespace plypipe::sets {

struct Order {
  std::string engine = "stockfish";
  std::uint64_t games = 10000;
  unsigned shards = 8;
  std::optional<std::uint64_t> seed;
  std::vector<std::string> options;  // More of selfplay's.
};

// Asks selfplay for the settings, and throws Error if that refuses the options.
Manifest plan_set(const Order& order, const std::string& seed);

// The plan's settings that are not among the `actual` ones. A finished set may come from any release, as its
// games can be compared.
std::vector<std::string> settings_unmet(const Manifest& plan, const std::vector<std::string>& actual);

// Becomes the selfplay that plays one shard, counted from 1.
[[noreturn]] void play_shard(const Manifest& plan, unsigned shard, bool check_settings,
                             const std::vector<std::string>& options);

}  // namespace plypipe::sets
