#include "policy/network.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "chess/notation.hpp"
#include "policy/evaluator.hpp"
#include "policy/testing.hpp"

namespace plypipe::policy {
namespace {

// All that the second round is told of a position, given the first round's logits.
std::vector<std::size_t> second_round_input(FeatureBatch& batch, std::size_t position,
                                            std::span<const float> logits) {
  Shortlists list;
  list.add(logits, batch.first_moves[position], batch.move_count(position), batch.move_count(position));
  if (batch.features.describe_shortlist == nullptr) return {};
  batch.features.describe_shortlist(batch, position, list.moves, logits, list.features);
  std::vector<std::size_t> input = list.moves;
  for (std::size_t bag = 0; bag < list.features.size(); ++bag)
    input.insert(input.end(), list.features[bag].begin(), list.features[bag].end());
  return input;
}

}  // namespace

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
  int version = 1;
  SUBCASE("version 1") {}
  SUBCASE("version 2") { version = 2; }
  const Model model = untrained_model(16, version);
  const QuantisedModel quantised(model);
  Predictor predictor(quantised);
  FeatureBatch batch(model.network.features(), predictor.probe());
  for (int times = 0; times < 4; ++times)
    for (const char* moves : {"", "Kd2", "Kd2 a5"}) {
      batch.add(predictor.follow(game_of(moves, parse_fen("4k3/p7/8/8/8/8/7P/N3K3 w - -"))));
      batch.add(Conditions{
          .rating = 1000 + 400 * times, .opponent_rating = 1500, .clocks = Clocks{10.0 * times, 60, 2}});
    }
  Network::Memory memory;
  model.network.forward(batch, memory);
  Network::Memory rounded;
  nn::QuantisedArithmetic math{quantised.weights};
  model.network.forward(math, batch, rounded);
  const std::vector<float>& logits = rounded.logits;

  REQUIRE(logits.size() == memory.logits.size());
  const nn::ConstMatrix conduct = memory.conduct.view(), rounded_conduct = rounded.conduct.view();
  REQUIRE(rounded_conduct.rows == (model.network.has_conduct() ? batch.size() : 0));
  std::size_t compared = 0;
  float largest_error = 0, largest_correction = 0, conduct_error = 0, largest_conduct = 0;
  for (std::size_t position = 0; position < batch.size(); ++position) {
    // Version 2 sorts the first round's gaps into classes, and rounding may carry one over an edge.
    if (second_round_input(batch, position, memory.first_logits) !=
        second_round_input(batch, position, rounded.first_logits))
      continue;
    ++compared;
    for (std::size_t i = batch.first_moves[position]; i < batch.first_moves[position + 1]; ++i) {
      largest_error = std::max(largest_error, std::abs(logits[i] - memory.logits[i]));
      largest_correction = std::max(largest_correction, std::abs(memory.logits[i] - memory.first_logits[i]));
    }
    for (std::size_t i = 0; conduct.rows > 0 && i < conduct.columns; ++i) {
      conduct_error = std::max(conduct_error, std::abs(rounded_conduct[position][i] - conduct[position][i]));
      largest_conduct = std::max(largest_conduct, std::abs(conduct[position][i]));
    }
  }
  CHECK(compared >= 3);
  CHECK(largest_error < 0.05 * largest_correction);
  CHECK(conduct_error <= 0.05 * largest_conduct);
}

TEST_CASE("a policy's answer depends neither on its batch nor on earlier ones") {
  const auto model = std::make_shared<const QuantisedModel>(untrained_model(8, 2));
  std::vector<History> games;
  std::vector<MoveList> moves;
  moves.reserve(20);
  for (std::size_t i = 0; i < 20; ++i)
    moves.push_back(legal_moves(games.emplace_back(random_game({}, 3 * i % 40, i % 3)).now));
  std::vector<engine::Query> queries;
  queries.reserve(games.size());
  for (std::size_t i = 0; i < games.size(); ++i)
    queries.push_back({&games[i], moves[i], {.rating = 900 + 90 * i}});
  std::vector<engine::Evaluation> together(queries.size());
  evaluator_of(model)->evaluate(queries, together);
  for (std::size_t i = 0; i < queries.size(); ++i) {
    engine::Evaluation alone;
    evaluator_of(model)->evaluate({&queries[i], 1}, {&alone, 1});
    CHECK(alone.logits == together[i].logits);
    CHECK(alone.move_values == together[i].move_values);
    CHECK(alone.conduct.value().expected_seconds(99) == together[i].conduct.value().expected_seconds(99));
  }
}

}  // namespace plypipe::policy
