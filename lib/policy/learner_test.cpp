#include "policy/learner.hpp"

#include <doctest/doctest.h>

#include "nn/gradient_check.hpp"
#include "nn/softmax.hpp"
#include "policy/model_for_tests.hpp"

namespace plypipe::policy {
namespace {

Game record_of(const GameSoFar& game) {
  return {.white_elo = 1234, .date = "1972.??.??", .start = game.start, .moves = game.moves};
}

}  // namespace

TEST_CASE("the network's gradient is that of both rounds' losses") {
  // Every move is on the shortlist, so that a small step cannot change the list.
  Model model = untrained_model(16);
  Predictor predictor(model);
  Observations seen;
  for (const char* moves : {"", "Kd2", "Kd2 a5"}) {
    seen.add(predictor.follow(game_of(moves, parse_fen("4k3/p7/8/8/8/8/7P/N3K3 w - -"))));
    describe_conditions({.rating = 1800}, seen.conditions);
  }
  Network::Memory memory;
  const auto loss = [&] {
    model.network.forward(seen, memory);
    double sum = 0;
    for (std::vector<float>* logits : {&memory.first_logits, &memory.logits})
      for (std::size_t i = 0; i < seen.size(); ++i)
        sum += cross_entropy(seen.of_position(std::span(*logits), i), i).loss;
    return sum;
  };
  Parameters& parameters = model.network.parameters();
  Floats gradient(parameters.values().size());
  loss();
  model.network.backward(seen, memory, gradient);
  for (const Parameter& tensor : parameters.tensors()) {
    CAPTURE(tensor.name);
    CHECK(gradient_error(parameters[tensor.slot], tensor.slot.in(std::span(gradient)), loss, 1e-3F) < 0.05);
  }
}

TEST_CASE("training, scoring and playing see a position alike, whatever was asked before") {
  Model model = untrained_model();
  const Game game = record_of(random_game({}, 60, 3));
  const std::array conditions{conditions_of(game, White), conditions_of(game, Black)};
  Predictor predictor(model);
  std::vector<std::size_t> plies;
  double played_loss = 0, scored_loss = 0;
  for (std::size_t ply = game.moves.size(); ply-- > 4;) {
    GameSoFar so_far;
    for (const Move move : std::span(game.moves).first(ply)) so_far.play(move);
    const Scene& scene = predictor.follow(so_far);
    const auto index = scene.turn().find(game.moves[ply]) - scene.turn().moves.data();
    played_loss -= predictor.log_probabilities(scene, conditions[ply % 2])[static_cast<std::size_t>(index)];
    plies.insert(plies.begin(), ply);
  }
  std::size_t ply = plies.front();
  predictor.predict_game(game, plies, conditions, [&](auto moves, auto logs) {
    scored_loss -= logs[static_cast<std::size_t>(std::find(moves.begin(), moves.end(), game.moves[ply++]) -
                                                 moves.begin())];
  });

  const std::string record = Lesson::of(game).encode();
  const auto trained = PolicyLearner(model, 1, 5, {}).run(std::array{std::string_view(record)}, {});
  CHECK(trained.samples == plies.size());
  CHECK(trained.loss == doctest::Approx(played_loss).epsilon(0.001));
  CHECK(scored_loss == doctest::Approx(played_loss));
}

TEST_CASE("a lesson keeps a game's start, moves and conditions") {
  Game game = record_of(random_game(chess960_start(3), 30, 1));
  game.black = "Réti";
  game.black_elo = 9000;
  game.time_control = "60+0";
  Lesson written = Lesson::of(game);
  written.sides[White].learned = false;
  const Lesson read = Lesson::decode(written.encode());
  CHECK(to_fen(read.start) == to_fen(game.start));
  CHECK(read.moves == game.moves);
  CHECK_FALSE(read.sides[White].learned);
  CHECK(read.sides[White].conditions.rating == 1234);
  CHECK(read.sides[Black].conditions.rating == kRatings.most);
  CHECK(read.sides[Black].conditions.year == 1972);
  CHECK(read.sides[Black].conditions.speed == Speed::Bullet);
  CHECK(read.sides[Black].name == name_key("RÉTI"));
}

TEST_CASE("a player who is new to a model changes nothing until trained") {
  Model model = untrained_model();
  const auto logs = [&model](const Conditions& conditions) {
    Predictor predictor(model);
    const auto all = predictor.log_probabilities(predictor.follow({}), conditions);
    return std::vector(all.begin(), all.end());
  };
  const auto before = logs({});
  model.network = model.network.with_players(2);
  CHECK(logs({.player = 1}) == before);
  CHECK(logs({.rating = 900}) != before);
}

}  // namespace plypipe::policy
