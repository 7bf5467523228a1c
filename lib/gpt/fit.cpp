#include "gpt/fit.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "gpt/corpus.hpp"
#include "gpt/folder.hpp"
#include "io/input.hpp"
#include "nn/softmax.hpp"
#include "tokens/vocabulary.hpp"

namespace plypipe::gpt {
namespace {

// Enough rows for matrix products to reach their speed. More would only take memory, and miss the cache.
constexpr std::size_t kRowsAPass = 1024;
constexpr std::size_t kRowsOfLogits = 256;

Config choose_config(const Size& size, const std::optional<Model>& start) {
  Config config = start ? start->network.config() : Config{};
  const auto choose = [&](std::string_view name, std::optional<std::size_t> asked, std::size_t& value) {
    if (start && asked && *asked != value)
      throw UsageError(fmt::format("--{} is {}, but the model of --init has {}", name, *asked, value));
    value = asked.value_or(value);
  };
  choose("layers", size.layers, config.layers);
  choose("width", size.width, config.width);
  choose("heads", size.heads, config.heads);
  choose("context", size.context, config.context);
  if (config.width % config.heads != 0)
    throw UsageError(fmt::format("--width {} is not a multiple of --heads {}", config.width, config.heads));
  return config;
}

// Otherwise the kernel would end the run, and perhaps other programs, with no word of why.
void require_memory(const Config& config, const train::Options& training) {
  const std::size_t copies = 3 + std::min<std::size_t>(training.threads, training.batch);
  const double needed =
      static_cast<double>(config.weight_count() * sizeof(float)) * static_cast<double>(copies);
  const double present =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (needed > present)
    throw Error(fmt::format(
        "training {} weights needs {:.0f} GB of memory, and there are {:.0f}; lower the size or --threads",
        config.weight_count(), needed / 1e9, present / 1e9));
}

MoveTokenizer read_corpus(const Fit& fit, const std::optional<Model>& start, train::TrainingData& data,
                          const Log& log) {
  std::optional<MoveTokenizer> given;
  if (start) given = start->tokenizer;
  if (!fit.tokenizer_path.empty())
    given.emplace(tokens::load_tokenizer_json(fit.tokenizer_path, log), fit.tokenizer_path);
  Corpus corpus(std::move(given));
  read_token_games(fit.input, corpus.ids(), [&](const auto& words) { corpus.add(words); }, log);
  return corpus.pour_into(data, log);
}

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

void fit_gpt(const Fit& fit, const Log& log) {
  const train::Options& options = fit.training;
  std::optional<Model> start;
  if (!options.init_path.empty()) start = load_gpt_folder(options.init_path);
  Config config = choose_config(fit.size, start);
  prepare_gpt_folder(fit.folder);

  train::TrainingData data(options.test_share);
  MoveTokenizer tokenizer = read_corpus(fit, start, data, log);
  if (!start) config.vocabulary = tokenizer.vocabulary.size();
  require_memory(config, options);
  Model model{std::move(tokenizer), start ? std::move(start->network) : Network(config)};
  if (!start) model.network.parameters().randomise(options.seed);

  GptLearner learner(model.network, fit.dropout, options.threads);
  run_training(learner, data, options, log, [&](const train::Outcome& result) {
    save_gpt_folder(fit.folder, model, fit.dropout, result);
  });
}

}  // namespace plypipe::gpt
