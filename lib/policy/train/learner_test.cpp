#include "policy/train/learner.hpp"

#include <doctest/doctest.h>

#include "nn/softmax.hpp"
#include "policy/testing.hpp"
#include "train/optimiser.hpp"
#include "train/testing.hpp"

namespace plypipe::policy {
namespace {

Game record_of(const History& game) {
  return {.white_elo = 1234, .date = "1972.??.??", .start = game.start, .moves = game.moves};
}

}  // namespace

TEST_CASE("the network's gradient is that of both rounds' losses") {
  // Every move is on the shortlist, so that a small step cannot change the list.
  Model model = untrained_model(16);
  const QuantisedModel quantised(model);
  Predictor predictor(quantised);
  FeatureBatch batch(feature_set(1), predictor.probe());
  for (const char* moves : {"", "Kd2", "Kd2 a5"}) {
    batch.add(predictor.follow(game_of(moves, parse_fen("4k3/p7/8/8/8/8/7P/N3K3 w - -"))));
    batch.add(Conditions{.rating = 1800});
  }
  Network::Memory memory;
  const auto loss = [&] {
    model.network.forward(batch, memory);
    double sum = 0;
    for (std::vector<float>* logits : {&memory.first_logits, &memory.logits})
      for (std::size_t i = 0; i < batch.size(); ++i)
        sum += nn::cross_entropy(batch.of_position(std::span(*logits), i), i).loss;
    return sum;
  };
  nn::Parameters& parameters = model.network.parameters();
  nn::Floats gradient(parameters.values().size());
  loss();
  model.network.backward(batch, memory, gradient);
  for (const nn::Parameter& tensor : parameters.tensors()) {
    CAPTURE(tensor.name);
    CHECK(nn::gradient_error(parameters[tensor.slot], tensor.slot.in(std::span(gradient)), loss, 1e-3F) <
          0.05);
  }
}

TEST_CASE("in version 2 the gradient takes in the clocks, the second look and conduct") {
  // A list of one cannot be reordered, and its features only change in steps.
  Model model = untrained_model(1, 2);
  const QuantisedModel quantised(model);
  Predictor predictor(quantised);
  FeatureBatch batch(feature_set(2), predictor.probe());
  for (const char* moves : {"", "Kd2"}) {
    batch.add(predictor.follow(game_of(moves, parse_fen("4k3/p7/8/8/8/8/7P/N3K3 w - -"))));
    batch.add(Conditions{.rating = 1800, .opponent_rating = 1500, .clocks = Clocks{20, 90, 2}});
  }
  Network::Memory memory;
  const auto loss = [&] {
    model.network.forward(batch, memory);
    std::ranges::fill(memory.first_logits, 0);
    double sum = 0;
    for (std::size_t i = 0; i < batch.size(); ++i)
      sum += nn::cross_entropy(batch.of_position(std::span(memory.logits), i), i).loss +
             Conduct::loss(memory.conduct.view().row(i), {7.0, i == 0, engine::Decision::Resign});
    return sum;
  };
  nn::Parameters& parameters = model.network.parameters();
  nn::Floats gradient(parameters.values().size());
  loss();
  model.network.backward(batch, memory, gradient);
  for (const nn::Parameter& tensor : std::span(parameters.tensors()).last(4)) {
    CAPTURE(tensor.name);
    CHECK(nn::gradient_error(parameters[tensor.slot], tensor.slot.in(std::span(gradient)), loss, 1e-3F) <
          0.05);
  }
}

TEST_CASE("training and playing see a position alike, whatever was asked before") {
  int version = 1;
  SUBCASE("version 1") {}
  SUBCASE("version 2") { version = 2; }
  Model model = untrained_model(8, version);
  Game game = record_of(random_game({}, 60, 3));
  game.black_elo = 1900;
  std::array conditions{conditions_of(game, White), conditions_of(game, Black)};
  for (const Color color : {White, Black}) conditions[color].opponent_rating = game.elo(~color);
  const QuantisedModel quantised(model);
  Predictor predictor(quantised, Predictor::Precision::Float);
  double played_loss = 0;
  for (std::size_t ply = game.moves.size(); ply-- > 4;) {
    History so_far;
    for (const Move move : std::span(game.moves).first(ply)) so_far.play(move);
    const State& state = predictor.follow(so_far);
    const auto index = state.turn().find(game.moves[ply]) - state.turn().moves.data();
    played_loss -= predictor.log_probabilities(state, conditions[ply % 2])[static_cast<std::size_t>(index)];
  }

  const std::string record = Example::of(game).encode();
  const auto trained = PolicyLearner(model, 1, 5, {}).run(std::array{std::string_view(record)}, {});
  CHECK(trained.samples == game.moves.size() - 4);
  CHECK(trained.loss == doctest::Approx(played_loss));
}

TEST_CASE("a move with a small share is learned at that share, and keeps its second look") {
  Model model = untrained_model(8, 2);
  const History game = game_of("Kd2", parse_fen("4k3/p7/8/8/8/8/7P/N3K3 w - -"));
  Example example = Example::of(record_of(game));
  example.shares = {{{game.moves[0], 0.97F}, {find_move(game.start, "h4"), 0.03F}}};
  const std::string record = example.encode();
  PolicyLearner learner(model, 1, 1, {});
  train::Optimiser optimiser(learner, {}, 1, Seed{1});
  for (int left = 300; left > 0; --left) optimiser.step(std::array{std::string_view(record)}, 1e-5 * left);

  const QuantisedModel quantised(model);
  Predictor predictor(quantised);
  FeatureBatch batch(feature_set(2), predictor.probe());
  batch.add(predictor.follow({game.start}));
  batch.add(example.sides[White].conditions);
  Network::Memory memory;
  model.network.forward(batch, memory);
  const auto lead = [&memory](const std::vector<float>& logits) {
    return logits[memory.shortlists.moves.at(0)] - logits[memory.shortlists.moves.at(1)];
  };
  CHECK(lead(memory.logits) == doctest::Approx(std::log(0.97 / 0.03)).epsilon(0.1));
  CHECK(lead(memory.first_logits) < 2);
}

TEST_CASE("an example keeps a game's start, moves and conditions") {
  Game game = record_of(random_game(chess960_start(3), 30, 1));
  game.black = "Réti";
  game.black_elo = 9000;
  game.time_control = "60+0";
  Example written = Example::of(game);
  written.sides[White].learned = false;
  const Example read = Example::decode(written.encode());
  CHECK(to_fen(read.start) == to_fen(game.start));
  CHECK(read.moves == game.moves);
  CHECK_FALSE(read.sides[White].learned);
  CHECK(read.sides[White].conditions.rating == 1234);
  CHECK(read.sides[Black].conditions.rating == kRatings.most);
  CHECK(read.sides[Black].conditions.year == 1972);
  CHECK(read.sides[Black].conditions.speed == Speed::Bullet);
  CHECK(read.sides[Black].name == train::name_key("RÉTI"));
}

TEST_CASE("a player who is new to a model changes nothing until trained") {
  Model model = untrained_model();
  const auto logs = [&model](const Conditions& conditions) {
    const QuantisedModel quantised(model);
    Predictor predictor(quantised);
    const auto all = predictor.log_probabilities(predictor.follow({}), conditions);
    return std::vector(all.begin(), all.end());
  };
  const auto before = logs({});
  model.network = model.network.with_players(2);
  CHECK(logs({.player = 1}) == before);
  CHECK(logs({.rating = 900}) != before);
}

}  // namespace plypipe::policy
