#include "stats/linear.hpp"

#include <doctest/doctest.h>

namespace plypipe::inline stats {

TEST_CASE("regression finds a plane, and bears inputs that say nothing or the same") {
  Regression regression(5);
  for (int x = 0; x < 10; ++x)
    for (int y = 0; y < 10; ++y)
      regression.add(std::vector<double>{1, 1.0 * x, 1.0 * y, 1.0 * y, 0}, 7 + 2 * x - 6 * y);
  const std::vector<double> weights = regression.solve(1e-6), wanted{7, 2, -3, -3, 0};
  for (std::size_t i = 0; i < wanted.size(); ++i)
    CHECK(weights[i] == doctest::Approx(wanted[i]).epsilon(1e-4));
}

TEST_CASE("a ridge of as many samples as there are halves a weight") {
  Regression regression(1);
  for (int i = 0; i < 4; ++i) regression.add(std::vector{3.0}, 6);
  CHECK(regression.solve(4)[0] == doctest::Approx(1));
}

}  // namespace plypipe::inline stats
