#include "gpt/learner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "nn/softmax.hpp"

namespace plypipe {
namespace {

// Enough rows for matrix products to reach their speed. More would only take memory, and miss the cache.
constexpr std::size_t kRowsAPass = 1024;
constexpr std::size_t kRowsOfLogits = 256;

}  // namespace

void GptLearner::Desk::pack(std::string_view game, std::size_t first, std::size_t count) {
  for (std::size_t i = first; i < first + count; ++i) {
    inputs.push_back(load<TokenId>(&game[i * sizeof(TokenId)]));
    targets.push_back(load<TokenId>(&game[(i + 1) * sizeof(TokenId)]));
  }
  lengths.push_back(count);
}

void GptLearner::Desk::clear() {
  inputs.clear();
  targets.clear();
  lengths.clear();
}

Score GptLearner::run(Batch records, Pass pass) {
  Desk& desk = desks_[pass.thread];
  const std::size_t context = model_.config().context;
  Score score;
  for (const std::string_view game : records) {
    const std::size_t tokens = game.size() / sizeof(TokenId);
    for (std::size_t first = 0; first + 1 < tokens; first += context) {
      const std::size_t count = std::min(context, tokens - 1 - first);
      if (desk.inputs.size() + count > kRowsAPass) score += run_packed(desk, pass);
      desk.pack(game, first, count);
    }
  }
  return score += run_packed(desk, pass);
}

Score GptLearner::run_packed(Desk& desk, Pass& pass) const {
  if (desk.inputs.empty()) return {};
  const Dropout dropout{pass.learns() ? dropout_ : 0, pass.random.bits()};
  const ConstMatrix states = model_.states(desk.inputs, {desk.lengths}, dropout, desk.memory);
  const Matrix d_states = desk.d_states.shaped_like(states);

  Score score;
  for (std::size_t first = 0; first < states.rows; first += kRowsOfLogits) {
    const std::size_t rows = std::min(kRowsOfLogits, states.rows - first);
    const Matrix logits = desk.logits.shaped(rows, model_.config().vocabulary);
    model_.logits(states.some_rows(first, rows), logits);
    for (std::size_t row = 0; row < rows; ++row) {
      const CrossEntropy entropy = cross_entropy(logits.row(row), index_of(desk.targets[first + row]));
      score += {.samples = 1, .loss = entropy.loss, .metrics = {entropy.is_best ? 1.0 : 0.0}};
    }
    if (pass.learns())
      model_.logits_backward(states.some_rows(first, rows), logits, d_states.some_rows(first, rows),
                             pass.gradient);
  }
  if (pass.learns()) model_.states_backward(desk.memory, d_states, pass.gradient);
  desk.clear();
  return score;
}

Metadata GptLearner::settings() const {
  const GptConfig& config = model_.config();
  return {{"layers", std::to_string(config.layers)},
          {"width", std::to_string(config.width)},
          {"heads", std::to_string(config.heads)},
          {"context", std::to_string(config.context)},
          {"dropout", fmt::format("{}", dropout_)}};
}

}  // namespace plypipe
