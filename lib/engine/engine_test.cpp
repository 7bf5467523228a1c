#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/testing.hpp"

namespace plypipe::engine {
namespace {

using doctest::Approx;

constexpr std::string_view kBackRank = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";
constexpr std::string_view kPoisonedKnight = "4r1k1/5ppp/8/n7/8/8/5PPP/R5K1 w - -";

std::shared_ptr<FakeEvaluator> fake_favouring(std::string_view move, float logit) {
  return std::make_shared<FakeEvaluator>([=](const Query& query) { return favouring(query, move, logit); });
}

std::shared_ptr<FakeEvaluator> fake_with_value() {
  return std::make_shared<FakeEvaluator>([](const Query& query) {
    Evaluation evaluation = favouring(query, "a1a5", 2);
    evaluation.value = material_value(query.game->now);
    return evaluation;
  });
}

TEST_CASE("an analysis ranks the candidates by the model's probabilities, however small") {
  const auto engine = sampling_engine(fake_favouring("e2e4", 200));
  Request request = request_for({}, {});
  const Answer all = engine->analyse(request);
  REQUIRE(all.ranked.size() == 20);
  CHECK(to_uci(all.move, false) == "e2e4");
  CHECK(std::log(all.ranked[1].share.value_or(0)) == Approx(-200));
  CHECK_FALSE(all.score);

  request.candidates = {find_move({}, "a3"), find_move({}, "h4")};
  const Answer some = engine->analyse(request);
  REQUIRE(some.ranked.size() == 2);
  CHECK(some.ranked[0].share == 0.5);
}

TEST_CASE("moves are drawn by the temperature, and never below the least odds") {
  const auto share_of_e4 = [](double temperature, Style style) {
    const auto engine = sampling_engine(fake_favouring("e2e4", std::log(19.0F)),
                                        std::make_shared<Sampler>(temperature), style);
    int count = 0;
    for (int i = 0; i < 1000; ++i) count += move_of(*engine, request_for({}, {})) == "e2e4" ? 1 : 0;
    return count / 1000.0;
  };
  CHECK(share_of_e4(0, {}) == 1);
  CHECK(std::abs(share_of_e4(1, {}) - 0.5) < 0.05);
  CHECK(std::abs(share_of_e4(0.5, {}) - 0.95) < 0.02);
  CHECK(share_of_e4(1, {.least_odds = 0.06F}) == 1);
}

TEST_CASE("a search mates, declines a gift that the logits would take, and keeps to its candidates") {
  const auto engine = sampling_engine(fake_with_value());
  CHECK(move_of(*engine, request_at(kPoisonedKnight)) == "a1a5");
  engine->set_option("Search", "true");
  CHECK(move_of(*engine, request_at(kPoisonedKnight, {.nodes = 1500})) != "a1a5");
  Request request = request_at(kBackRank, {.nodes = 300});
  CHECK(engine->analyse(request).score == MoverScore{true, 1});

  request.candidates = {find_move(request.game.now, "Ra2"), find_move(request.game.now, "Kd1")};
  const Answer answer = engine->analyse(request);
  REQUIRE(answer.ranked.size() == 2);
  CHECK(answer.ranked[0].share.value_or(0) + answer.ranked[1].share.value_or(0) == Approx(1));
}

TEST_CASE("a search is refused to a model without a value") {
  const auto engine = sampling_engine(fake_favouring("e2e4", 1));
  engine->set_option("Search", "true");
  CHECK_THROWS_WITH_AS(move_of(*engine, request_for({}, {.nodes = 9})), doctest::Contains("no value"), Error);
}

TEST_CASE("a model with only a value picks the best move one ply deep, asked as the opponent") {
  const auto model = std::make_shared<FakeEvaluator>([](const Query& query) {
    CHECK(query.conditions.rating == (query.game->moves.empty() ? 2000 : 1000));
    return Evaluation{.value = material_value(query.game->now)};
  });
  const auto engine = sampling_engine(looking_one_ply_ahead(model));
  CHECK(move_of(*engine, request_at(kPoisonedKnight)) == "a1a5");
  const Answer answer = engine->analyse(request_at("6k1/5ppp/8/8/8/8/8/Rq2K3 w - -"));
  CHECK(to_uci(answer.move, false) == "a1b1");
  CHECK(answer.score == MoverScore{false, 200});
  CHECK_FALSE(answer.ranked.back().share);
  CHECK(answer.ranked.back().score);
  CHECK(move_of(*engine, request_at(kBackRank)) == "a1a8");
  CHECK(std::ranges::max(model->batches) == 8);
}

TEST_CASE("engines that prepare together share batches, and answer as they would alone") {
  const auto model = fake_with_value();
  std::vector<std::unique_ptr<Engine>> engines;
  std::vector<Request> requests;
  for (std::uint64_t nodes = 20; nodes < 31; ++nodes) {
    engines.emplace_back(sampling_engine(model))->set_option("Search", "true");
    engines.back()->set_option("MultiPV", "2");
    requests.push_back(request_at(nodes % 2 == 0 ? kBackRank : kPoisonedKnight, {.nodes = nodes}));
  }
  Batch batch;
  do {
    for (std::size_t i = 0; i < engines.size(); ++i) engines[i]->prepare(requests[i], batch);
  } while (batch.run());
  CHECK(model->batches[0] == 8);
  CHECK(model->batches[1] == 3);

  for (std::size_t i = 0; i < engines.size(); ++i) {
    SearchControl control;
    model->batches.clear();
    const Answer together = engines[i]->think(requests[i], control);
    CHECK(model->batches.empty());
    const Answer alone = engines[i]->think(requests[i], control);
    CHECK(together.line == alone.line);
    CHECK(together.ranked.front().share == alone.ranked.front().share);
  }
}

TEST_CASE("a bound corrects the last exact score only where it refutes it") {
  using enum SearchInfo::Bound;
  SearchControl control;
  const auto after_report = [&](int score, SearchInfo::Bound bound, std::string_view move = "e4") {
    control.report({.score = MoverScore{false, score}, .bound = bound, .line = {find_move({}, move)}});
    return control.score.value_or(MoverScore{false, -1}).value;
  };
  CHECK(after_report(5, Lower) == -1);
  CHECK(after_report(471, Exact) == 471);
  CHECK(after_report(500, Upper) == 471);
  CHECK(after_report(400, Lower) == 471);
  CHECK(after_report(26, Upper) == 26);
  CHECK(after_report(90, Lower) == 90);
  CHECK(after_report(30, Lower, "d4") == 30);
}

}  // namespace
}  // namespace plypipe::engine
