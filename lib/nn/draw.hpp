#pragma once

#include <span>

#include "base/random.hpp"

namespace plypipe {

// Draws an index with probability in proportion to exp(logit / temperature). At 0 it is the first largest.
std::size_t draw(std::span<const float> logits, double temperature, Random& random);

}  // namespace plypipe
