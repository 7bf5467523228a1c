#pragma once

#include <cstdint>

#include "chess/position.hpp"

namespace plypipe {

// A hash of what makes positions the same under the repetition rule.
enum class PositionKey : std::uint64_t {};

PositionKey position_key(const Position& position);

// The key of `next`, which is `position` after one move or a pass, at a fraction of the cost.
PositionKey updated_key(PositionKey key, const Position& position, const Position& next);

}  // namespace plypipe
