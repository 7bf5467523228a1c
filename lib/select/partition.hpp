#pragma once

#include <array>

#include "base/random.hpp"
#include "base/range.hpp"
#include "games/game.hpp"

namespace plypipe::select {

// A hash of the id, or without one of the players, the date and the moves. It is the same in any
// format, file order and release.
std::uint64_t identity_of(const Game& game);

// Picks a part of the games by their hashes, so a game falls the same way in every run, and so do its
// copies. The sample, the shard and the split are independent of each other.
struct Partition {
  enum class Side { Train, Valid, Test };
  enum class Unit { Game, Player, Date };
  static constexpr std::array<std::string_view, 3> kSideNames{"train", "valid", "test"};

  double sample = 1;
  Shard shard;
  std::vector<Side> sides;  // Those to keep; none if there is no split.
  Unit split_by = Unit::Game;
  double test_share = 0.2, valid_share = 0;
  std::string test_from, valid_from;  // Starts of dates, which take the place of the shares.
  Seed seed{1};

  bool samples(const Game& game) const;  // Whether it is in the sample and the shard.
  // Its place in `sides`, if it has one: 0 without a split.
  std::optional<std::size_t> place_of(const Game& game) const;
  bool split_needs_moves(const Game& game) const;  // Or else its tags decide its place.

 private:
  double draw(std::uint64_t hash, std::uint64_t purpose) const;
  std::optional<Side> side_of(const Game& game) const;
  std::optional<Side> side_by_date(std::string_view date) const;
};

}  // namespace plypipe::select
