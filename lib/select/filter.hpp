#pragma once

#include "formats/reader.hpp"
#include "formats/writer.hpp"
#include "select/criteria.hpp"
#include "select/partition.hpp"

namespace plypipe::select {

// The steps apply in this order.
struct Filter {
  enum class Dedupe { No, ByGame, ByMoves };
  enum class Overlap { Id, Moves, Player };

  Criteria criteria;
  std::vector<std::string> not_in;  // Files of games.
  Overlap overlap = Overlap::Id;
  Partition partition;
  bool invert = false;  // Keep the games that those three would drop.
  Dedupe dedupe = Dedupe::No;

  // These apply to each side of a split on its own.
  bool shuffle = false;
  std::size_t memory_mib = 512;
  std::optional<std::uint64_t> balance;  // The most games of one rating band.
  int band_width = 100;
  std::optional<std::uint64_t> per_player;  // The most games of one player.
  std::optional<std::uint64_t> limit;
};

// Writes the games that pass to `path`. With several sides, the name of each takes the place of "{}" in it.
void filter_games(const InputOptions& input, const Filter& filter, GameFormat format, const std::string& path,
                  const Log& log);

std::string path_of_side(std::string path, Partition::Side side);  // Puts its name in place of "{}".

}  // namespace plypipe::select
