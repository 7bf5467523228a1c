#include "train/move_targets.hpp"

#include <doctest/doctest.h>

#include "nn/testing.hpp"

namespace plypipe::train {

TEST_CASE("the loss of a move is its cross-entropy, its expected regret, or a blend") {
  const std::vector<MoveTarget> targets{{2, 0.2F}, {0, 0.8F}};
  const auto loss = [&](float regret) {
    std::vector<float> logits{std::log(0.5F), std::log(0.1F), std::log(0.4F)};
    return move_loss(logits, targets, regret).loss;
  };
  const double entropy = -0.8 * std::log(0.5) - 0.2 * std::log(0.4);
  const double regret = (0.001 * 7 + 0.064 * std::log(4)) / (0.125 + 0.001 + 0.064);  // The odds are cubed.
  CHECK(loss(0) == doctest::Approx(entropy));
  CHECK(loss(1) == doctest::Approx(regret));
  CHECK(loss(0.75F) == doctest::Approx(0.25 * entropy + 0.75 * regret));
}

TEST_CASE("the loss of a move gives its gradient") {
  const std::vector<MoveTarget> targets{{3, 0.3F}, {1, 0.6999F}, {4, 0.0001F}};
  for (const float regret : {0.0F, 0.6F, 1.0F}) {
    std::vector<float> logits{0.3F, -1, 2, 0.5F, 1}, gradient = logits;
    CHECK_FALSE(move_loss(gradient, targets, regret).is_best);
    const auto loss = [&] {
      std::vector<float> spent = logits;
      return move_loss(spent, targets, regret).loss;
    };
    CHECK(nn::gradient_error(logits, gradient, loss) < 0.003);
  }
}

}  // namespace plypipe::train
