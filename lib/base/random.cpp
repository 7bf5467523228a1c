#include "base/random.hpp"

#include <cmath>
#include <numbers>

namespace plypipe::inline base {

double Random::normal() {
  const double radius = std::sqrt(-2 * std::log(1 - uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

}  // namespace plypipe::inline base
