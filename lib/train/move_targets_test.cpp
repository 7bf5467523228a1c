#include "train/move_targets.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <vector>

namespace plypipe::train {

TEST_CASE("the loss of shares is their cross-entropy, and its gradient the probabilities less the shares") {
  const std::vector<MoveTarget> targets{{2, 0.2F}, {0, 0.8F}};
  std::vector<float> logits{std::log(0.5F), std::log(0.1F), std::log(0.4F)};
  const nn::CrossEntropy result = move_loss(logits, targets);
  CHECK(result.loss == doctest::Approx(-0.8 * std::log(0.5) - 0.2 * std::log(0.4)));
  CHECK(result.is_best);
  CHECK(logits[0] == doctest::Approx(-0.3));
  CHECK(logits[1] == doctest::Approx(0.1));
  CHECK(logits[2] == doctest::Approx(0.2));
}

}  // namespace plypipe::train
