#include "policy/network.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "policy/testing.hpp"

namespace plypipe::policy {

TEST_CASE("a shortlist holds the best moves, the earlier of equals first, and can be trimmed") {
  const std::vector<float> logits{9, 1, 5, 7, 5, 0, 2};
  Shortlists lists;
  lists.add(logits, 0, 1, 3);
  lists.add(logits, 1, 6, 4);
  CHECK(lists.moves == std::vector<std::size_t>{0, 3, 2, 4, 6});
  lists.trim(logits, 2);
  CHECK(lists.moves == std::vector<std::size_t>{0, 3, 2, 4});
  CHECK(lists.sizes == std::vector<std::size_t>{1, 3});
}

TEST_CASE("a quantised network gives nearly the logits of the network") {
  // Every move is on the shortlist, so that rounding cannot change the list.
  const Model model = untrained_model(16);
  const QuantisedModel quantised(model);
  Predictor predictor(quantised);
  FeatureBatch batch(feature_set(1));
  for (int times = 0; times < 4; ++times)
    for (const char* moves : {"", "Kd2", "Kd2 a5"}) {
      batch.add(predictor.follow(game_of(moves, parse_fen("4k3/p7/8/8/8/8/7P/N3K3 w - -"))));
      batch.add(Conditions{.rating = 1000 + 400 * times});
    }
  Network::Memory memory;
  model.network.forward(batch, memory);
  Network::Memory rounded;
  nn::QuantisedArithmetic math{quantised.weights};
  model.network.forward(math, batch, rounded);
  const std::vector<float>& logits = rounded.logits;

  REQUIRE(logits.size() == memory.logits.size());
  float largest_error = 0, largest_correction = 0;
  for (std::size_t i = 0; i < logits.size(); ++i) {
    largest_error = std::max(largest_error, std::abs(logits[i] - memory.logits[i]));
    largest_correction = std::max(largest_correction, std::abs(memory.logits[i] - memory.first_logits[i]));
  }
  CHECK(largest_error < 0.05 * largest_correction);
}

}  // namespace plypipe::policy
