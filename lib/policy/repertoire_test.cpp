#include "policy/repertoire.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "policy/testing.hpp"

namespace plypipe::policy {

TEST_CASE("a repertoire survives as text, and the network counts as one more game") {
  const Position start;
  const std::vector<MoveProbe> moves{{.move = find_move(start, "e4")}, {.move = find_move(start, "b3")}};
  Repertoire counted;
  for (int game = 0; game < 3; ++game) counted.add(start, moves[1].move);

  std::vector logs{std::log(0.8F), std::log(0.2F)};
  Repertoire(counted.text()).blend(start, moves, logs);
  CHECK(std::exp(logs[0]) == doctest::Approx(0.2));
  CHECK(std::exp(logs[1]) == doctest::Approx(0.8));
  CHECK_THROWS_AS(Repertoire("8/8 w\te2e4\t0\n"), Error);
}

TEST_CASE("a repertoire forgets a move that was given up, but not a position that never came again") {
  const Position start, rare = game_of("a3").now;
  Repertoire counted;
  counted.add(rare, find_move(rare, "h6"));
  for (int game = 0; game < 1300; ++game) counted.add(start, find_move(start, game < 1000 ? "e4" : "d4"));
  CHECK(counted.text().find("e2e4") == std::string::npos);
  CHECK(counted.text().find("d2d4\t50\n") != std::string::npos);
  CHECK(counted.text().find("h7h6\t1\n") != std::string::npos);
}

}  // namespace plypipe::policy
