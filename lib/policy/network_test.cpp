#include "policy/network.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "chess/notation.hpp"
#include "policy/finisher.hpp"
#include "policy/mcts.hpp"
#include "policy/testing.hpp"

namespace plypipe::policy {
namespace {

struct Searcher {
  Model model = untrained_model();
  QuantisedModel quantised{model};
  Predictor predictor{quantised};

  std::vector<Mcts::RootMove> search(const History& game, std::uint64_t nodes,
                                     const std::vector<Move>& among = {}) {
    Mcts tree(predictor, predictor.follow(game), {}, among);
    engine::SearchControl control;
    tree.search({.nodes = nodes}, std::chrono::steady_clock::now(), control);
    return tree.root_moves();
  }
  std::string best(std::string_view fen, std::uint64_t nodes) {
    return to_uci(search({parse_fen(fen)}, nodes).front().move, false);
  }
};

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
  const Model model = untrained_model(16);
  const QuantisedModel quantised(model);
  Predictor predictor(quantised);
  FeatureBatch batch(feature_set(1), predictor.probe());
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

TEST_CASE_FIXTURE(Searcher, "a tree of one node gives the policy's probabilities") {
  const auto root_moves = search({}, 1);
  const State& state = predictor.follow({});
  const auto logs = predictor.log_probabilities(state, {});
  REQUIRE(root_moves.size() == 20);
  for (const auto& [move, share, refuted] : root_moves) {
    CHECK(share == doctest::Approx(std::exp(logs[state.turn().find(move) - state.turn().moves.data()])));
    CHECK(share <= root_moves.front().share);
    CHECK_FALSE(refuted);
  }
}

TEST_CASE_FIXTURE(Searcher, "a search mates, and declines a gift that a glance would take") {
  CHECK(best("6k1/5ppp/8/8/8/8/8/R3K3 w - -", 30) == "a1a8");
  CHECK(best("4r1k1/5ppp/8/n7/8/8/5PPP/R5K1 w - -", 1000) != "a1a5");
}

TEST_CASE_FIXTURE(Searcher, "a search keeps to its candidates") {
  const std::vector among{find_move({}, "a3"), find_move({}, "h4")};
  const auto root_moves = search({}, 20, among);
  REQUIRE(root_moves.size() == 2);
  CHECK(root_moves[0].share + root_moves[1].share == doctest::Approx(1));
}

TEST_CASE_FIXTURE(Searcher, "the finisher steps in only when a won game stalls or is thrown away") {
  const auto state = [this](std::string_view fen) { return predictor.follow({parse_fen(fen)}); };
  CHECK(Finisher::is_needed(state("7k/8/8/6Q1/8/8/8/4K3 w - - 20 60")));
  CHECK_FALSE(Finisher::is_needed(state("7k/8/8/6Q1/8/8/8/4K3 w - - 2 60")));
  CHECK_FALSE(Finisher::is_needed(state("q6k/8/8/6Q1/8/8/8/4K3 w - - 20 60")));
  const State won = state("7k/8/8/6Q1/8/8/8/4K3 w - -");
  CHECK(Finisher::throws_win_away(won, find_move(won.position(), "Qg6")));
  CHECK(Finisher::throws_win_away(won, find_move(won.position(), "Qg8")));
  CHECK_FALSE(Finisher::throws_win_away(won, find_move(won.position(), "Kf2")));
}

}  // namespace plypipe::policy
