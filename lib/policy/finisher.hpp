#pragma once

#include <optional>

#include "policy/scene.hpp"
#include "value/value_search.hpp"

namespace plypipe::policy {

// People resign lost games, so their games teach little of how to mate. This steps in with a short search
// when a policy is winning and gets nowhere.
class Finisher {
 public:
  explicit Finisher(const ValueNetwork& network) : network_(network) {}

  static bool is_needed(const Scene& scene);
  static bool throws_win_away(const Scene& scene, Move move);  // Into a draw by rule.

  Move choose(const MoveRequest& request, ThinkingLink& link);

 private:
  const ValueNetwork& network_;
  std::optional<ValueSearch> search_;  // Made when first needed.
};

}  // namespace plypipe::policy
