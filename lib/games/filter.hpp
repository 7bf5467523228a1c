#pragma once

#include <optional>

#include "base/random.hpp"
#include "base/range.hpp"
#include "games/criteria.hpp"
#include "games/game.hpp"
#include "games/reader.hpp"
#include "games/writer.hpp"

namespace plypipe::inline games {

// A hash of the id, or without one of the players, the date and the moves. It is the same in any
// format, file order and release.
std::uint64_t identity_of(const Game& game);

// Picks a part of the games by their hashes, so a game falls the same way in every run, and so do its
// copies. The sample, the shard and the split are independent of each other.
struct Partition {
  enum class Side { Train, Test };
  enum class Unit { Game, Player, Date };

  double sample = 1;
  Shard shard;
  std::optional<Side> split;
  Unit split_by = Unit::Game;
  double test_share = 0.2;
  Seed seed{1};

  bool holds(const Game& game) const;
  // False only if the tags alone show that `holds` will be.
  bool may_hold(const Game& game) const { return game.id.empty() ? split_may_hold(game) : holds(game); }

 private:
  double draw(std::uint64_t hash, std::uint64_t purpose) const;
  bool is_on_side(std::uint64_t hash) const;
  std::optional<bool> split_by_tags(const Game& game) const;
  bool split_may_hold(const Game& game) const { return !split || split_by_tags(game).value_or(true); }
};

// The steps apply in this order.
struct Filter {
  enum class Dedupe { No, ByGame, ByMoves };

  Criteria criteria;
  Partition partition;
  bool invert = false;  // Keep the games that those two would drop.
  Dedupe dedupe = Dedupe::No;
  std::optional<std::uint64_t> limit;
};

// Writes the games that pass, in input order. Does not finish `out`.
void filter_games(const InputOptions& input, const Filter& filter, GameFormat format, Output& out,
                  const Log& log);

}  // namespace plypipe::inline games
