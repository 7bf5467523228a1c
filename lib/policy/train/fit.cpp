#include "policy/train/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "base/hash.hpp"
#include "io/model_file.hpp"
#include "policy/train/dataset.hpp"
#include "policy/train/learner.hpp"
#include "train/loop.hpp"

namespace plypipe::policy {
namespace {

Model starting_model(const Fit& fit, const std::optional<Model>& warm) {
  const auto value = [&] {
    return value::load_value_network(find_model(fit.value_model.empty() ? "value" : fit.value_model));
  };
  if (!fit.training.init_path.empty()) {
    Model model = load_model(fit.training.init_path);
    if (!fit.value_model.empty()) model.value = value();
    return model;
  }
  NetworkSize size = warm ? warm->network.size() : fit.size;
  size.players = 0;
  size.version = fit.size.version;
  Model model{.network = Network(size), .value = value()};
  model.network.parameters().randomise(fit.training.seed);
  return model;
}

// Reads the games, and gives the model the players and the usual conditions that it is to learn from them.
void read_games(const Fit& fit, const std::optional<Model>& warm, Model& model,
                const train::HoldOut& hold_out, const Log& log) {
  const bool adapts = !fit.training.init_path.empty();
  const std::optional<std::size_t> was_own = model.own.player;
  std::optional<std::size_t> own_player = was_own;
  if (!fit.player.empty()) {
    own_player = model.roster.add(read_player_games(fit.input, model.version(), fit.player, hold_out, log));
  } else {
    auto names = read_all_games(fit.input, model.version(), fit.player_games, hold_out.data, log);
    // A name that a script gives the old model must work with its successor.
    if (warm) std::ranges::copy(warm->roster.every_spelling(), std::back_inserter(names));
    if (!adapts && model.version() > 1) model.roster = Roster::of_people(names);
    for (const std::string& name : names)
      if (!adapts) model.roster.add(name);
  }
  if (adapts || own_player) model.own = usual_conditions(hold_out.data.train());
  if (own_player != was_own) model.repertoire = {};
  model.own.player = own_player;
  model.network = model.network.with_players(model.roster.names().size());
}

void take_weights(const Model& warm, Model& model) {
  std::vector<std::optional<std::size_t>> players;
  for (const std::string& name : model.roster.names()) players.push_back(warm.roster.find(name));
  model.network.take_weights(warm.network, players);
}

}  // namespace

void fit_policy(const Fit& fit, const Log& log) {
  std::optional<Model> warm;
  if (!fit.warm_start.empty()) warm = load_model(fit.warm_start);
  Model model = starting_model(fit, warm);
  model.rater.reset();  // It would no longer fit the network.
  train::TrainingData data(fit.training.test_share);
  const bool is_persona = !fit.player.empty() && model.version() > 1;
  train::Spool judged;
  read_games(fit, warm, model, {fit.training.test_share, data, is_persona ? &judged : nullptr}, log);
  if (warm) take_weights(*warm, model);

  SafetensorsWriter value_tensors(Metadata{});
  add_value_tensors(model.value, "", value_tensors);
  Metadata settings{{"from-ply", std::to_string(fit.from_ply)},
                    {"shortlist", std::to_string(model.network.size().shortlist)},
                    {"value_hash", fmt::format("{:016x}", hash_bytes(value_tensors.bytes()))}};
  if (fit.approved < 1) settings["approved"] = fmt::format("{}", fit.approved);
  if (model.version() > 1) settings["architecture"] = std::to_string(model.version());
  PolicyLearner learner(model, fit.training.threads, fit.from_ply, settings, fit.approved);
  std::optional<train::GainReport> gain;
  if (!fit.training.init_path.empty())
    gain.emplace([&](std::string_view record) { return learner.evaluate(record); },
                 is_persona ? judged : data.test());

  train::Options training = fit.training;
  training.keeps_best = is_persona;
  std::vector<std::string> verdict;
  run_training(learner, data, training, log, [&](const train::Outcome& result) {
    // The openings of the judged games join the repertoire only after the verdict.
    if (is_persona)
      for (train::Spool* games : {&data.train(), &data.test()}) add_openings(*games, model.repertoire);
    if (gain) verdict = gain->lines();
    add_openings(judged, model.repertoire);
    model.metadata = model_metadata(kPolicyKind, result.data_hash);
    model.metadata.insert(result.options.begin(), result.options.end());
    model_file(model).write(fit.model_path);
  });
  for (const std::string& line : verdict) log.note(line);
}

}  // namespace plypipe::policy
