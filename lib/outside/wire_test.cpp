#include "outside/wire.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "chess/movegen.hpp"

namespace plypipe::outside {
namespace {

using doctest::Contains;
using tensors::SampleField;

// Black has four moves: a2a1b, a2a1n, a2a1q and a2a1r in the order of their ids.
struct Promotion {
  History game{parse_fen("7k/5K2/6P1/8/8/8/p7/8 b - - 0 1")};
  MoveList moves = legal_moves(game.now);
  std::array<engine::Query, 1> queries{engine::Query{.game = &game, .moves = moves}};

  engine::Evaluation decode(AnswerHead head, std::vector<float> floats, bool mover_view = false) const {
    std::array<engine::Evaluation, 1> evaluations;
    head.check(queries);
    decode_answer({.mover_view = mover_view}, queries, head, bytes_of_all(std::span(floats)), evaluations);
    return evaluations[0];
  }
};

}  // namespace

TEST_CASE("a server gets the legal moves, and no hindsight whatever it asks for") {
  const auto shape =
      parse_greeting(R"({"fields":["move","fen","eval","id","elo"],"view":"mover","history":2})");
  CHECK(shape.distinct_fields() == std::vector{SampleField::Fen, SampleField::Elo, SampleField::Legal});
  CHECK(shape.layout.mover_view);
  CHECK(shape.layout.planes() == 36);
  CHECK(parse_greeting(R"({"fields":["move"]})").distinct_fields() == std::vector{SampleField::Legal});
}

TEST_CASE("a bad greeting is refused with its cause") {
  CHECK_THROWS_WITH_AS(parse_greeting("[]"), Contains("no JSON object"), Error);
  CHECK_THROWS_WITH_AS(parse_greeting(R"({"view":"black"})"), Contains("white, mover"), Error);
  CHECK_THROWS_WITH_AS(parse_greeting(R"({"planes":"side"})"), Contains("wrong type"), Error);
  CHECK_THROWS_WITH_AS(parse_greeting(R"({"history":-1})"), Contains("from 0 to 63"), Error);
  CHECK_THROWS_WITH_AS(parse_greeting(R"({"depth":1})"), Contains("depth"), Error);
  CHECK_THROWS_WITH_AS((GreetingHead{2, 0}.check()), Contains("version 2"), Error);
  CHECK_THROWS_WITH_AS((GreetingHead{1, 1 << 30}.check()), Contains("more than"), Error);
}

TEST_CASE("logits come in the order of the ids in the server's view") {
  History game;
  game.play(legal_moves(game.now)[0]);
  const MoveList moves = legal_moves(game.now);
  const std::array queries{engine::Query{.game = &game, .moves = moves}};
  std::vector<float> places(moves.size());
  std::iota(places.begin(), places.end(), 0.0F);
  for (const bool mover_view : {false, true}) {
    std::array<engine::Evaluation, 1> evaluations;
    decode_answer({.mover_view = mover_view}, queries, {20, 0}, bytes_of_all(std::span(places)), evaluations);
    std::vector<std::string> texts(moves.size());
    for (std::size_t i = 0; i < moves.size(); ++i)
      texts.at(static_cast<std::size_t>(evaluations[0].logits.at(i))) = to_uci(moves[i], false);
    texts.resize(4);
    CHECK(join(texts, " ") == (mover_view ? "a7a6 a7a5 b8a6 b8c6" : "a7a5 a7a6 b7b5 b7b6"));
  }
}

TEST_CASE("a value becomes the mover's, and keeps its order beyond 1") {
  const Promotion asked;
  CHECK(asked.decode({0, 1}, {0.25F}).value == -0.25F);
  CHECK(asked.decode({0, 1}, {0.25F}, true).value == 0.25F);
  float last = 0;
  for (const float given : {0.99F, 1.0F, 1.01F, 9.0F, 900.0F, 901.0F, 1e30F}) {
    const float value = *asked.decode({0, 1}, {given}, true).value;
    CHECK(value > last);
    CHECK(value < 1);
    last = value;
  }
}

TEST_CASE("an answer of no use is refused with its cause") {
  const Promotion asked;
  constexpr float kInfinity = INFINITY;
  CHECK(std::isfinite(std::ranges::min(asked.decode({4, 0}, {0, -kInfinity, 0, 0}).logits)));
  CHECK_THROWS_WITH(asked.decode({4, 0}, {0, NAN, 0, 0}), Contains("NaN as the logit of a2a1n in 7k/5K2"));
  CHECK_THROWS_WITH(asked.decode({4, 0}, {0, 0, kInfinity, 0}), Contains("infinity as the logit of a2a1q"));
  CHECK_THROWS_WITH(asked.decode({4, 0}, std::vector(4, -kInfinity)), Contains("every legal move"));
  CHECK_THROWS_WITH(asked.decode({4, 1}, {0, 0, 0, 0, NAN}), Contains("NaN as the value"));
  CHECK_THROWS_WITH(asked.decode({0, 0}, {}), Contains("neither"));
  CHECK_THROWS_WITH(asked.decode({2112, 0}, {}), Contains("2112 logits for 4 legal moves"));
  CHECK_THROWS_WITH(asked.decode({0, 2}, {}), Contains("2 values for 1 positions"));
}

}  // namespace plypipe::outside
