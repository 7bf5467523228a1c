#pragma once

#include <optional>

#include "policy/features/state.hpp"
#include "search/search.hpp"

namespace plypipe::policy {

// How well someone plays the endings that need calculation.
struct Technique {
  std::uint64_t nodes = 30'000;
  std::uint64_t minor_piece_nodes = 30'000;  // With only bishops and knights, which few people can mate with.
  double pawn_ending_share = 0;  // Of the moves with only kings and pawns, those that are calculated.

  static Technique at(int rating);
};

// People resign lost games, so their games teach little of how to mate. This steps in with a short search
// when a policy is winning and gets nowhere.
class Finisher {
 public:
  explicit Finisher(const value::QuantisedNetwork& network) : network_(network) {}

  static bool is_needed(const State& state);
  static bool is_pawn_ending(const Position& position);
  static bool throws_win_away(const State& state, Move move);  // Into a draw by rule.

  engine::Answer choose(const engine::Request& request, const Technique& technique,
                        engine::SearchControl& control);

 private:
  const value::QuantisedNetwork& network_;
  std::optional<search::Search> search_;  // Made when first needed.
};

}  // namespace plypipe::policy
