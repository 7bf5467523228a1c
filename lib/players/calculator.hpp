#pragma once

#include <memory>

#include "engine/engine.hpp"
#include "engine/pool.hpp"
#include "policy/features/state.hpp"
#include "search/search.hpp"

namespace plypipe::players {

// What a player who goes by intuition works out with a value network now and then. Any number of threads can
// share one, and no answer depends on earlier ones.
class Calculator {
 public:
  explicit Calculator(std::shared_ptr<const value::QuantisedNetwork> network)
      : network_(std::move(network)) {}

  bool is_won(const Position& position);  // At a glance.
  bool is_lost(const History& game);      // By a short search, so a sacrifice that wins is no loss.
  bool throws_win_away(const History& game, Move move);  // Into a draw by rule.

  engine::Answer search(engine::Request request, std::uint64_t nodes, engine::SearchControl& control);

 private:
  policy::PositionProbe glance(const Position& position);
  std::unique_ptr<search::Search> new_search() const;

  std::shared_ptr<const value::QuantisedNetwork> network_;
  engine::Pool<search::Search> searches_{[this] { return new_search(); }};
};

}  // namespace plypipe::players
