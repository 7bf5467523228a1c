#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "policy/conditions.hpp"

namespace plypipe::policy {

// A game as training keeps it. The result, the evals and the clocks are left out, so none can be learned
// from.
struct Lesson {
  struct Side {
    bool learned = true;
    Conditions conditions;   // Without the player, as the roster is settled only after all games are read.
    std::uint64_t name = 0;  // See name_key.
  };

  Position start;
  std::vector<Move> moves;
  std::array<Side, 2> sides;  // By colour.

  static Lesson of(const Game& game);
  static Lesson decode(std::string_view record);
  std::string encode() const;
};

std::uint64_t name_key(std::string_view name);  // The same in any letter case.

}  // namespace plypipe::policy
