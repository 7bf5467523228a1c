#include "puzzles/learner.hpp"

#include <doctest/doctest.h>

#include "puzzles/features.hpp"
#include "train/testing.hpp"

namespace plypipe::puzzles {
namespace {

TEST_CASE("the rater's gradient is that of its loss") {
  Random random(Seed{3});
  std::vector<std::string> examples;
  for (const std::size_t steps : {1, 3, 2}) {
    std::vector<float> features(steps * kStepFeatures);
    for (float& feature : features) feature = static_cast<float>(random.normal());
    examples.push_back(example_of(static_cast<int>(900 * steps), features));
  }
  const std::vector<std::string_view> batch(examples.begin(), examples.end());
  Network network(6);
  network.parameters().randomise(Seed{1});
  RatingLearner learner(network, 0.2F, 1);
  for (const auto& [tensor, error] : train::gradient_errors(learner, batch, 3e-3F)) {
    const std::string& name = tensor;
    INFO(name);
    CHECK(error < 0.02);
  }
}

}  // namespace
}  // namespace plypipe::puzzles
