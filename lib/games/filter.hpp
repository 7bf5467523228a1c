#pragma once

#include <optional>

#include "games/criteria.hpp"
#include "games/partition.hpp"
#include "games/reader.hpp"
#include "games/writer.hpp"

namespace plypipe {

// The steps apply in this order.
struct Filter {
  enum class Dedupe { No, ByGame, ByMoves };

  Criteria criteria;
  Partition partition;
  Dedupe dedupe = Dedupe::No;
  std::optional<std::uint64_t> limit;
};

// Writes the games that pass, in input order. Does not finish `out`.
void filter_games(const GameInput& input, const Filter& filter, GameFormat format, Output& out,
                  const Log& log);

}  // namespace plypipe
