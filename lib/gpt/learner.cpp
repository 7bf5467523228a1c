#include "gpt/learner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "nn/softmax.hpp"

namespace plypipe::gpt {
namespace {

// Enough rows for matrix products to reach their speed. More would only take memory, and miss the cache.
constexpr std::size_t kRowsAPass = 1024;
constexpr std::size_t kRowsOfLogits = 256;

}  // namespace

void GptLearner::Workspace::pack(std::string_view game, std::size_t first, std::size_t count) {
  for (std::size_t i = first; i < first + count; ++i) {
    inputs.push_back(load<tokens::TokenId>(&game[i * sizeof(tokens::TokenId)]));
    targets.push_back(load<tokens::TokenId>(&game[(i + 1) * sizeof(tokens::TokenId)]));
  }
  lengths.push_back(count);
}

void GptLearner::Workspace::clear() {
  inputs.clear();
  targets.clear();
  lengths.clear();
}

train::LossSums GptLearner::run(train::RecordBatch records, train::Pass pass) {
  Workspace& workspace = workspaces_[pass.thread];
  const std::size_t context = model_.config().context;
  train::LossSums score;
  for (const std::string_view game : records) {
    const std::size_t tokens = game.size() / sizeof(tokens::TokenId);
    for (std::size_t first = 0; first + 1 < tokens; first += context) {
      const std::size_t count = std::min(context, tokens - 1 - first);
      if (workspace.inputs.size() + count > kRowsAPass) score += run_packed(workspace, pass);
      workspace.pack(game, first, count);
    }
  }
  return score += run_packed(workspace, pass);
}

train::LossSums GptLearner::run_packed(Workspace& workspace, train::Pass& pass) const {
  if (workspace.inputs.empty()) return {};
  const nn::Dropout dropout{pass.learns() ? dropout_ : 0, pass.random.bits()};
  const nn::ConstMatrix states =
      model_.states(workspace.inputs, {workspace.lengths}, dropout, workspace.memory);
  const nn::Matrix d_states = workspace.d_states.shaped_like(states);

  train::LossSums score;
  for (std::size_t first = 0; first < states.rows; first += kRowsOfLogits) {
    const std::size_t rows = std::min(kRowsOfLogits, states.rows - first);
    const nn::Matrix logits = workspace.logits.shaped(rows, model_.config().vocabulary);
    model_.logits(states.some_rows(first, rows), logits);
    for (std::size_t row = 0; row < rows; ++row) {
      const nn::CrossEntropy entropy =
          nn::cross_entropy(logits.row(row), index_of(workspace.targets[first + row]));
      score += {.samples = 1, .loss = entropy.loss, .metrics = {entropy.is_best ? 1.0 : 0.0}};
    }
    if (pass.learns())
      model_.logits_backward(states.some_rows(first, rows), logits, d_states.some_rows(first, rows),
                             pass.gradient);
  }
  if (pass.learns()) model_.states_backward(workspace.memory, d_states, pass.gradient);
  workspace.clear();
  return score;
}

Metadata GptLearner::settings() const {
  const Config& config = model_.config();
  return {{"layers", std::to_string(config.layers)},
          {"width", std::to_string(config.width)},
          {"heads", std::to_string(config.heads)},
          {"context", std::to_string(config.context)},
          {"dropout", fmt::format("{}", dropout_)}};
}

}  // namespace plypipe::gpt
