#include "gpt/fit.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "gpt/corpus.hpp"
#include "gpt/folder.hpp"
#include "gpt/learner.hpp"
#include "gpt/tuning.hpp"
#include "io/file.hpp"
#include "io/input.hpp"
#include "io/model_file.hpp"
#include "tokens/vocabulary.hpp"

namespace plypipe::gpt {
namespace {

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
  MoveTokenizer tokenizer = corpus.pour_into(data, log);
  if (start && !start->tokenizer.conditions.empty() && tokenizer.conditions.empty())
    log.note("the model learned with conditions, and these tokens have none; --games would supply them");
  return tokenizer;
}

}  // namespace

void fit_gpt(const Fit& fit, const Log& log) {
  train::Options options = fit.training;
  options.keeps_best = !fit.player.empty();
  std::optional<Model> start;
  if (!options.init_path.empty()) start = load_gpt_folder(resolve_model(options.init_path).path);
  Config config = choose_config(fit.size, start);
  prepare_gpt_folder(fit.folder);

  train::TrainingData data(options.test_share);
  if (start && fit.reads_games)
    read_tuning_games(fit.input, fit.player, start->tokenizer, {options.test_share, data}, log);
  MoveTokenizer tokenizer = start && fit.reads_games ? start->tokenizer : read_corpus(fit, start, data, log);
  const bool lettered = tokenizer.notation == tokens::Notation::Piece;
  if (!start) config.vocabulary = tokenizer.vocabulary.size();
  if (!start) config.tied = !lettered;
  require_memory(config, options);
  Model model{std::move(tokenizer), start ? std::move(start->network) : Network(config)};
  if (!start) model.network.parameters().randomise(options.seed);
  if (!start && lettered) model.network.start_places_as_waves();

  const nn::UsePrecision precision(options.precision);
  GptLearner learner(model.network, fit.dropout, options.threads, kindred_moves(model.tokenizer));
  std::optional<train::GainReport> gain;
  if (fit.reads_games)
    gain.emplace(
        [&](std::string_view record) { return learner.evaluate(record, model.tokenizer.first_move()); },
        options.keeps_best ? data.judged() : data.test());
  run_training(learner, data, options, log, [&](const train::Outcome& result) {
    save_gpt_folder(fit.folder, model, fit.dropout, result);
  });
  if (gain)
    for (const std::string& line : gain->lines()) log.note(line);
}

}  // namespace plypipe::gpt
