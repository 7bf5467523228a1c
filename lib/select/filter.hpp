#pragma once

#include "formats/reader.hpp"
#include "formats/writer.hpp"
#include "select/criteria.hpp"
#include "select/exclusions.hpp"
#include "select/partition.hpp"
#include "select/stages.hpp"

namespace plypipe::select {

// The steps apply in this order.
struct Filter {
  enum class Dedupe { No, ByGame, ByMoves };

  Criteria criteria;
  std::vector<std::string> not_in;  // Files of games.
  Exclusions::Overlap overlap = Exclusions::Overlap::Game;
  Partition partition;
  bool invert = false;  // Keep the games that those three would drop.
  Dedupe dedupe = Dedupe::No;

  // The stages, which each side of a split has for itself.
  bool shuffle = false;
  std::size_t memory_mib = kSortingMib;
  Quotas quotas;
  std::optional<std::uint64_t> limit;
  Shard portion;
};

// Writes the games that pass to `path`. The name of each side of a split takes the place of "{}" in it.
void filter_games(const InputOptions& input, const Filter& filter, GameFormat format, const std::string& path,
                  const Log& log);

std::string path_of_side(std::string path, Partition::Side side);

}  // namespace plypipe::select
