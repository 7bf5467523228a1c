// Against PyTorch; testdata/gpt/make_reference.py made the files.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "gpt/folder.hpp"
#include "gpt/learner.hpp"
#include "gpt/predictor.hpp"
#include "train/optimiser.hpp"

namespace plypipe::gpt {
namespace {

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

TEST_CASE_FIXTURE(Reference, "cached logits agree with PyTorch's, in any order of requests") {
  const std::vector<float> all = expected.floats("logits", expected.shape("logits", 2));
  const nn::ConstMatrix logits = nn::as_matrix(std::span(all), model.network.config().vocabulary);
  const std::size_t first_rows[] = {0, 25, 30};
  const std::pair<std::size_t, std::size_t> requests[] = {{0, 1}, {0, 2}, {0, 3}, {0, 19}, {0, 20}, {0, 20},
                                                          {0, 7}, {2, 8}, {1, 5}, {0, 17}, {2, 1}};
  Predictor predictor(model.network);
  for (const auto& [game, length] : requests) {
    const std::vector<tokens::TokenId> tokens = inputs(game);
    CHECK(all_close(predictor.next_logits(std::span(tokens).first(length)),
                    logits.row(first_rows[game] + length - 1), 1e-5F));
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
