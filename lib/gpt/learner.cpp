#include "gpt/learner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace plypipe::gpt {
namespace {

// Enough rows for matrix products to reach their speed. More would only take memory, and miss the cache.
constexpr std::size_t kRowsAPass = 1024;
constexpr std::size_t kRowsOfLogits = 256;

}  // namespace

void GptLearner::Workspace::pack(const Record& game, std::size_t first, std::size_t count) {
  for (std::size_t i = first; i < first + count; ++i) {
    inputs.push_back(game.tokens[i]);
    targets.push_back(game.targets(i + 1));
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
  workspace.right.clear();
  const std::size_t context = model_.config().context;
  const std::vector<Record> games(records.begin(), records.end());
  train::LossSums score;
  for (const Record& game : games)
    for (std::size_t first = 0; first + 1 < game.tokens.size(); first += context) {
      const std::size_t count = std::min(context, game.tokens.size() - 1 - first);
      if (workspace.inputs.size() + count > kRowsAPass) score += run_packed(workspace, pass);
      workspace.pack(game, first, count);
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
      const auto targets = workspace.targets[first + row];
      if (targets.empty()) {
        std::ranges::fill(logits.row(row), 0.0F);
        continue;
      }
      const nn::CrossEntropy entropy = move_loss(logits.row(row), targets);
      workspace.right.push_back(entropy.is_best);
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

std::vector<train::SharedRows> GptLearner::shared_rows() const {
  std::vector<train::SharedRows> tables;
  for (const nn::Parameter& tensor : model_.parameters().tensors())
    if (!kin_.empty() && (tensor.name == "transformer.wte.weight" || tensor.name == "lm_head.weight"))
      tables.push_back({tensor.slot, model_.config().width, kin_});
  return tables;
}

std::vector<train::Guess> GptLearner::evaluate(std::string_view record, std::size_t first_move) {
  run({&record, 1}, {});
  std::vector<train::Guess> guesses;
  std::size_t next = 0;
  const Record game(record);
  for (std::size_t i = 1; i + 1 < game.tokens.size(); ++i) {
    if (game.targets(i).empty()) continue;
    const bool right = workspaces_.front().right[next++];
    if (i >= first_move) guesses.push_back({static_cast<int>(i - first_move + 1), right});
  }
  return guesses;
}

std::vector<std::vector<std::uint32_t>> kindred_moves(const MoveTokenizer& tokenizer) {
  if (tokenizer.notation != tokens::Notation::Piece) return {};
  std::map<std::string, std::vector<std::uint32_t>> by_trait;
  for (const tokens::TokenId token : tokenizer.moves) {
    const std::string& text = tokenizer.vocabulary.text(token);
    if (!tokens::Vocabulary::pieces().find(text)) continue;
    const std::string piece = text.substr(0, 1), from = text.substr(1, 2) + '-', to = '-' + text.substr(3, 2);
    for (const std::string& trait : {piece, from, to, piece + from, piece + to})
      by_trait[trait].push_back(index_of(token));
  }
  std::vector<std::vector<std::uint32_t>> groups;
  groups.reserve(by_trait.size());
  for (auto& [trait, group] : by_trait) groups.push_back(std::move(group));
  return groups;
}

}  // namespace plypipe::gpt
