#pragma once

#include <array>
#include <mutex>

#include "base/hash.hpp"
#include "base/random.hpp"
#include "base/range.hpp"
#include "games/game.hpp"

namespace plypipe::select {

// Picks a part of the games by their hashes, so a game falls the same way in every run, and so do its
// copies. The shard, the split and samples of different shares are independent of each other.
struct Partition {
  enum class Side { Train, Valid, Test };
  enum class Unit { Game, Id, Player, Date };
  static constexpr std::array<std::string_view, 3> kSideNames{"train", "valid", "test"};

  struct Placement {
    std::optional<std::size_t> place;  // In `sides`, if it has one: 0 without a split.
    std::optional<double> draw;        // From 0 to 1, if chance decided it.
  };

  double sample = 1;
  Shard shard;
  std::vector<Side> sides;  // Those to keep; none if there is no split.
  Unit split_by = Unit::Game;
  double test_share = 0.2, valid_share = 0;
  std::string test_from, valid_from;  // Starts of dates, which take the place of the shares.
  Seed seed{1};
  bool seed_is_chosen = false;

  // From 0 to 1, and below `sample` for a game of the sample. Each `round` is independent.
  double sample_draw(std::uint64_t identity, std::uint64_t round = 0) const;
  Placement placement_of(const Game& game) const;
  bool places_by_tags(const Game& game) const;  // So that its moves need not be read first.

 private:
  Side side_of_draw(double draw) const;
  std::optional<Side> side_by_date(std::string_view date) const;
};

// Watches whether the draws of a split are as even as chance would have them. Any thread may add to it.
class SplitDraws {
 public:
  explicit SplitDraws(const Partition& partition);

  void add(double draw);
  // Whether the games are one side of a split with the same seed already. To draw anew for them would make a
  // game's side depend on the rest of the input, and so let it leak.
  bool are_of_one_side() const;
  std::optional<double> odd_test_share() const;  // If it is far from what was asked.

 private:
  bool leaves_a_gap() const { return 1 - (highest_ - lowest_) > harmless_gap_; }

  double test_share_, harmless_gap_ = 1, lowest_ = 1, highest_ = 0;
  std::mutex mutex_;
  KeySet draws_;
  std::uint64_t count_ = 0, on_test_side_ = 0, different_draws_ = 0;
};

}  // namespace plypipe::select
