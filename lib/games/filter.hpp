#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "base/range.hpp"
#include "games/game.hpp"
#include "games/reader.hpp"
#include "games/writer.hpp"

namespace plypipe::inline games {

enum class Presence { Any, Only, Exclude };

// From `first` to `last` in dictionary order, where `last` takes in all that it is the start of.
struct PrefixRange {
  std::string first, last;

  bool holds(std::string_view text) const { return text >= first && text.substr(0, last.size()) <= last; }
};

// What a game must be like. It has to meet every criterion that is set, and any one entry of a list.
// A game that lacks what a criterion asks about fails it.
struct Criteria {
  std::optional<Range> elo, white_elo, black_elo;
  std::vector<std::string> players, whites, blacks;  // After fold_case.
  std::optional<PrefixRange> dates;
  std::vector<PrefixRange> ecos;
  std::vector<Speed> speeds;
  std::vector<Result> results;
  Presence bots = Presence::Any;

  std::optional<Range> plies;
  std::vector<EndingClass> endings;
  Presence chess960 = Presence::Any, set_up = Presence::Any, evals = Presence::Any, clocks = Presence::Any;

  bool tags_allow(const Game& game) const;   // Can be asked before the moves are read.
  bool moves_allow(const Game& game) const;  // The rest.
};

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
