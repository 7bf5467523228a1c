#include <doctest/doctest.h>

#include <algorithm>

#include "engine/testing.hpp"
#include "players/fallback.hpp"
#include "players/finishing.hpp"
#include "players/manners.hpp"
#include "policy/testing.hpp"

namespace plypipe::players {
namespace {

using engine::Decision;
using engine::request_at;

// A model that loves one move, sees every position as level, and is sure of its decision.
struct Stack {
  std::unique_ptr<engine::Engine> favouring(std::string_view move,
                                            Decision decision = Decision::PlayOn) const {
    const auto answer = [=](const engine::Query& query) {
      std::array<float, engine::Conduct::kLogits> logits{};
      logits[engine::Conduct::kTimeBins - 1] = 50;
      logits[engine::Conduct::kTimeBins + static_cast<std::size_t>(decision)] = 50;
      engine::Evaluation evaluation = engine::favouring(query, move, 9);
      evaluation.value = 0;
      evaluation.conduct.emplace(logits);
      return evaluation;
    };
    return sampling_engine(std::make_shared<engine::FakeEvaluator>(answer), sampler);
  }

  std::shared_ptr<engine::Sampler> sampler = std::make_shared<engine::Sampler>(0);
  std::shared_ptr<Calculator> calculator = std::make_shared<Calculator>(
      std::make_shared<const value::QuantisedNetwork>(policy::material_network()));
  std::vector<int> scores;
  engine::SearchControl control{.on_info = [this](const engine::SearchInfo& info) {
    scores.push_back(info.score.value_or(engine::MoverScore{}).value);
  }};
};

TEST_CASE_FIXTURE(Stack, "finishing steps in only when a won game stalls or is thrown away") {
  const auto plays = [this](std::string_view move, std::string_view fen, const engine::Limits& limits = {}) {
    Finishing finishing(favouring(move), sampler, calculator, [](const engine::Request&) { return 1000; });
    return move_of(finishing, request_at(fen, limits)) == move;
  };
  CHECK(plays("g5a5", "7k/8/5K2/6Q1/8/8/8/8 w - - 2 60"));
  CHECK_FALSE(plays("g5a5", "7k/8/5K2/6Q1/8/8/8/8 w - - 20 60"));
  CHECK(plays("g5a5", "7k/8/5K2/6Q1/8/8/8/8 w - - 20 60", {.nodes = 1}));
  CHECK(plays("e1f2", "q6k/8/8/6Q1/8/8/8/4K3 w - - 20 60"));
  CHECK_FALSE(plays("g5g6", "7k/8/8/6Q1/8/8/8/4K3 w - -"));  // Stalemate.
  CHECK_FALSE(plays("g5g8", "7k/8/8/6Q1/8/8/8/4K3 w - -"));  // Bare kings.
}

TEST_CASE_FIXTURE(Stack, "only a lost game is resigned") {
  Resigning resigning(favouring("", Decision::Resign), sampler,
                      [this](const History& game) { return calculator->is_lost(game); });
  const auto decision = [&](std::string_view fen) {
    return resigning.think(request_at(fen), control).decision;
  };
  CHECK(decision("7k/8/8/6q1/8/8/8/4K3 w - -") == Decision::Resign);
  CHECK(scores.back() == Resigning::kResigns.value);
  CHECK(decision("7k/7p/8/8/8/8/7P/4K3 w - -") == Decision::PlayOn);
  CHECK(decision("3r2k1/5ppp/8/q7/8/8/4RPPP/1q2R1K1 w - -") == Decision::Resign);
  CHECK(decision("3r2k1/5ppp/8/8/8/1q6/1q2RPPP/4R1K1 w - -") == Decision::PlayOn);  // It mates in two.
  resigning.set_option("Resign", "false");
  CHECK(decision("7k/8/8/6q1/8/8/8/4K3 w - -") == Decision::PlayOn);
}

TEST_CASE_FIXTURE(Stack, "no line has the score 0 but a draw offer, with a search or without") {
  const auto never = [](const History&) { return false; };
  Resigning playing(favouring("e2e4"), sampler, never);
  playing.think(engine::request_for({}, {}), control);
  playing.set_option("Search", "true");
  playing.set_option("MultiPV", "2");
  playing.think(engine::request_for({}, {.nodes = 20}), control);
  CHECK(scores == std::vector{1, 1, 1});

  Resigning agreeing(favouring("e2e4", Decision::AgreeDraw), sampler, never);
  CHECK(agreeing.think(engine::request_for({}, {}), control).decision == Decision::AgreeDraw);
  CHECK(scores.back() == 0);
}

TEST_CASE_FIXTURE(Stack, "a person may overstep the clock, but a real wait is a third of it at most") {
  Clock clock(favouring("e2e4"), sampler);
  const auto hurried = [] {
    return request_at("4k3/8/8/8/8/8/4P3/4K3 w - - 0 40", {.time_left = engine::Millis(30)});
  };
  CHECK(clock.think(engine::request_for({}, hurried().limits), control).think_time == engine::Millis(0));
  CHECK(clock.think(hurried(), control).think_time > engine::Millis(900'000));
  clock.set_option("HumanTime", "true");
  CHECK(clock.think(hurried(), control).think_time <= engine::Millis(10));
  CHECK_FALSE(clock.think(engine::request_for({}, {}), control).think_time);
}

TEST_CASE_FIXTURE(Stack, "another model moves only where it must and may, and the answer names it") {
  const auto check = [](const History& game) {
    return game.now.mover() == Black ? std::optional(Fallback::Obstacle{"it is Black's turn", true})
                                     : std::nullopt;
  };
  Fallback fallback(favouring("e2e4"), check, favouring("c7c5"), "other");
  const std::vector requests{engine::request_for({}, {}), engine::request_for(policy::game_of("e4"), {}),
                             engine::request_for({}, {})};
  CHECK(fallback.think(requests[0], control).stand_in.empty());
  CHECK(fallback.think(requests[1], control).stand_in == "other");
  CHECK(move_of(fallback, requests[1]) == "c7c5");

  std::vector<std::size_t> ranked;
  for (const engine::Answer& answer : fallback.analyse_all(requests)) ranked.push_back(answer.ranked.size());
  CHECK(ranked == std::vector<std::size_t>{20, 0, 20});
  fallback.set_option("Fallback", "false");
  CHECK_THROWS_AS(fallback.think(requests[1], control), UsageError);
}

}  // namespace
}  // namespace plypipe::players
