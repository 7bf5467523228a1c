#pragma once

#include "formats/reader.hpp"
#include "select/stages.hpp"

namespace plypipe::select {

struct Order {
  std::vector<std::string>
      keys;  // As gamesort(1) names them, in lower case. Each settles the ties of the last.
  bool reverse = false;
  std::optional<std::uint64_t> last;  // Chosen before the order is reversed.
  std::size_t memory_mib = kSortingMib;
};

// Throws Error for a tag that no game has.
void sort_games(const InputOptions& input, const Order& order, GameFormat format, const std::string& path,
                const Log& log);

}  // namespace plypipe::select
