#include "gpt/network.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "gpt/decoder.hpp"
#include "gpt/folder.hpp"
#include "gpt/learner.hpp"
#include "train/optimiser.hpp"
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

struct Reference {
  Model model = load_gpt_folder("testdata/gpt/reference");
  Safetensors expected = Safetensors::open("testdata/gpt/expected.safetensors");
  std::vector<std::string_view> games{game("game.0"), game("game.1"), game("game.2")};
  nn::Parameters& parameters = model.network.parameters();

  std::string_view game(std::string_view name) const {
    return expected.bytes_in(name, "U16", expected.shape(name, 1));
  }

  std::vector<tokens::TokenId> inputs(std::size_t game) const {
    std::vector<tokens::TokenId> tokens(games[game].size() / sizeof(tokens::TokenId) - 1);
    std::memcpy(tokens.data(), games[game].data(), tokens.size() * sizeof(tokens::TokenId));
    return tokens;
  }
};

// NaN counts as a difference.
bool all_close(std::span<const float> a, std::span<const float> b, float tolerance) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [=](float x, float y) { return std::abs(x - y) <= tolerance; });
}

TEST_CASE_FIXTURE(Reference, "the logits of packed games agree with PyTorch's of each game alone") {
  std::vector<tokens::TokenId> tokens;
  for (std::size_t game = 0; game < games.size(); ++game)
    for (const tokens::TokenId token : inputs(game)) tokens.push_back(token);
  const std::size_t lengths[] = {20, 5, 5, 8};
  const std::size_t vocabulary = model.network.config().vocabulary;
  std::vector<float> logits(tokens.size() * vocabulary);
  Network::Memory memory;
  model.network.logits(model.network.states(tokens, {lengths}, {}, memory),
                       nn::as_matrix(std::span(logits), vocabulary));
  CHECK(all_close(logits, expected.floats("logits", {tokens.size(), vocabulary}), 1e-5F));
}

TEST_CASE_FIXTURE(Reference, "cached logits agree with PyTorch's, and are the same bits in any batch") {
  const std::vector<float> all = expected.floats("logits", expected.shape("logits", 2));
  const nn::ConstMatrix logits = nn::as_matrix(std::span(all), model.network.config().vocabulary);
  const std::size_t first_rows[] = {0, 25, 30};
  const std::pair<std::size_t, std::size_t> requests[] = {{0, 1}, {0, 2}, {0, 3}, {0, 19}, {0, 20}, {0, 20},
                                                          {0, 7}, {2, 8}, {1, 5}, {0, 17}, {2, 1}};
  const Decoder decoder(model.network);
  KeyValues shared;
  std::vector<Decoder::Sequence> batch;
  for (const auto& [game, length] : requests)
    batch.emplace_back(Decoder::Sequence{inputs(game), &shared}).tokens.resize(length);
  nn::Scratch together, alone;
  decoder.next_logits(batch, together.shaped(batch.size(), logits.columns));
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const auto [game, length] = requests[i];
    CHECK(all_close(together.view().row(i), logits.row(first_rows[game] + length - 1), 1e-5F));
    for (KeyValues fresh; KeyValues * cache : {&fresh, &shared}) {
      const Decoder::Sequence one{batch[i].tokens, cache};
      decoder.next_logits({&one, 1}, alone.shaped(1, logits.columns));
      CHECK(std::ranges::equal(alone.view().row(0), together.view().row(i)));
    }
  }
}

TEST_CASE_FIXTURE(Reference, "gradients agree with PyTorch's, and no token of a long game is dropped") {
  nn::Floats gradient(parameters.values().size());
  const train::LossSums score = GptLearner(model.network, 0, 1).run(games, {.gradient = gradient});
  CHECK(score.samples == 25 + 5 + 8);
  for (float& entry : gradient) entry /= static_cast<float>(score.samples);
  for (const nn::Parameter& tensor : parameters.tensors()) {
    INFO(tensor.name);
    CHECK(all_close(tensor.slot.in(std::span(gradient)),
                    expected.floats("gradient." + tensor.name, tensor.shape), 1e-6F));
  }
}

TEST_CASE_FIXTURE(Reference, "ten steps of AdamW agree with PyTorch's") {
  unsigned threads = 1;
  SUBCASE("on one thread") {}
  SUBCASE("on two") { threads = 2; }
  SUBCASE("on more threads than games") { threads = 5; }
  GptLearner learner(model.network, 0, threads);
  train::Optimiser optimiser(learner, {.weight_decay = 0.1, .clip = 1}, threads, Seed{});
  for (const float loss : expected.floats("losses", {10}))
    CHECK(optimiser.step(games, 0.01).mean_loss() == doctest::Approx(loss).epsilon(1e-5));

  for (const nn::Parameter& tensor : parameters.tensors()) {
    INFO(tensor.name);
    std::vector<float> trained = expected.floats("trained." + tensor.name, tensor.shape);
    // Softmax ignores the bias of the keys, so its gradient is rounding error, which Adam magnifies.
    if (const std::size_t third = trained.size() / 3; tensor.name.ends_with("c_attn.bias"))
      std::copy_n(&parameters[tensor.slot][third], third, &trained[third]);
    CHECK(all_close(parameters[tensor.slot], trained, 1e-4F));
  }
}

}  // namespace
}  // namespace plypipe::gpt
