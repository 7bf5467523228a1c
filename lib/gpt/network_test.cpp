#include "gpt/network.hpp"

#include <doctest/doctest.h>

#include "base/error.hpp"
#include "gpt/learner.hpp"
#include "gpt/predictor.hpp"
#include "train/testing.hpp"

namespace plypipe::gpt {
namespace {

using doctest::Contains;

Network random_model(bool tied) {
  Network model(
      {.layers = 2, .width = 10, .heads = 2, .context = 6, .vocabulary = 7, .inner = 19, .tied = tied});
  Random random(Seed{1});
  for (const nn::Parameter& tensor : model.parameters().tensors())
    for (float& weight : model.parameters()[tensor.slot])
      weight = tensor.mean + 0.3F * static_cast<float>(random.normal());
  return model;
}

std::string random_game(std::size_t tokens) {
  Random random(Seed{tokens});
  std::string game;
  while (tokens-- > 0) game += bytes_of(static_cast<tokens::TokenId>(random.below(7)));
  return game;
}

TEST_CASE("every gradient of a GPT-2 matches finite differences, with dropout, tied or not") {
  const std::string first = random_game(9), second = random_game(3);
  const std::string_view games[] = {first, second};
  for (const bool tied : {true, false}) {
    Network model = random_model(tied);
    CHECK(model.parameters().count() == model.config().weight_count());
    GptLearner learner(model, tied ? 0.2F : 0, 1);
    for (const train::GradientError& found : gradient_errors(learner, games, 3e-3F)) {
      INFO(found.tensor);
      CHECK(found.error < 5e-3);
    }
  }
}

TEST_CASE("dropout acts only while learning") {
  Network model = random_model(true);
  const std::string game = random_game(20);
  const std::string_view games[] = {game};
  nn::Floats gradient(model.parameters().values().size());
  const double plain = GptLearner(model, 0, 1).run(games, {}).loss;
  CHECK(GptLearner(model, 0.5, 1).run(games, {}).loss == plain);
  CHECK(GptLearner(model, 0.5, 1).run(games, {.gradient = gradient}).loss != plain);
}

TEST_CASE("a batch too large for one pass scores as its games do alone") {
  Network model = random_model(true);
  GptLearner learner(model, 0, 1);
  const std::string first = random_game(700), second = random_game(601);
  const std::string_view games[] = {first, second};
  const train::LossSums both = learner.run(games, {});
  CHECK(both.samples == 699 + 600);
  CHECK(both.loss ==
        doctest::Approx(learner.run({games, 1}, {}).loss + learner.run({games + 1, 1}, {}).loss));
}

TEST_CASE("the window over a long game fits the context, and keeps half of it") {
  for (std::size_t context = 1; context < 20; ++context)
    for (std::size_t length = 1; length < 70; ++length) {
      const std::size_t start = window_start(length, context), kept = length - start;
      REQUIRE(start < length);
      REQUIRE(kept <= context);
      if (context >= 4) REQUIRE((start % 2 == 0 && kept >= std::min(length, context / 2)));
    }
}

TEST_CASE("a config is read with the defaults of transformers, and other variants are refused") {
  const Config usual = parse_gpt_config(R"({"model_type":"gpt2","n_inner":null})", "c").config;
  CHECK(usual.weight_count() == 124'439'808);  // The published GPT-2.
  const std::pair<const char*, const char*> cases[] = {
      {"", "not a JSON object"},
      {R"({"model_type":"llama"})", "not gpt2"},
      {R"({"model_type":"gpt2","activation_function":"relu"})", "activation_function"},
      {R"({"model_type":"gpt2","scale_attn_weights":false})", "must be true"},
      {R"({"model_type":"gpt2","n_head":7})", "not a multiple"},
      {R"({"model_type":"gpt2","n_head":0})", "n_head is 0"},
      {R"({"model_type":"gpt2","n_layer":-1})", "wrong type"}};
  for (const auto& bad : cases)
    CHECK_THROWS_WITH_AS(parse_gpt_config(bad.first, "c"), Contains(bad.second), Error);
}

}  // namespace
}  // namespace plypipe::gpt
