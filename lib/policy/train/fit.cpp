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

// What an interrupted run began with, so that the same command goes on whatever the defaults have become.
std::string begun_with(const Fit& fit, const std::string& setting, const std::string& usual) {
  const auto found = fit.training.interrupted.find(setting);
  return found == fit.training.interrupted.end() ? usual : found->second;
}

Model starting_model(const Fit& fit, const std::optional<Model>& warm) {
  const auto value = [&] {
    return value::load_value_network(resolve_model(fit.value_model.empty() ? "value" : fit.value_model).path);
  };
  if (!fit.training.init_path.empty()) {
    Model model = load_model(fit.training.init_path);
    if (!fit.value_model.empty()) model.value = value();
    return model;
  }
  NetworkSize size =
      warm ? warm->network.size() : NetworkSize{.width = fit.width, .shortlist = fit.shortlist};
  size.layers = fit.layers.value_or(size.layers);
  size.players = 0;
  if (warm && fit.architecture && *fit.architecture < size.version)
    throw UsageError(fmt::format("--architecture is {}, but the model of --warm-start has {}",
                                 *fit.architecture, size.version));
  size.version =
      fit.architecture.value_or(begun_with(fit, "architecture", "") == "1" ? 1 : kPolicyKind.version);
  Model model{.network = Network(size), .value = value()};
  model.network.parameters().randomise(fit.training.seed);
  return model;
}

Roster roster_of(std::vector<std::string> names, const Fit& fit, const std::optional<Model>& warm,
                 const Model& model) {
  // A name that a script gives the old model must work with its successor.
  if (warm) std::ranges::copy(warm->roster.every_spelling(), std::back_inserter(names));
  std::ranges::copy(fit.known, std::back_inserter(names));
  Roster roster = model.network.has_conduct() ? Roster::of_people(names) : Roster();
  for (const std::string& name : names) roster.add(name);
  return roster;
}

// Reads the games, and gives the model the players and the usual conditions that it is to learn from them.
// Returns the players that it may name when saved, which are fewer if a run of release 2 goes on.
Roster read_games(const Fit& fit, const std::optional<Model>& warm, Model& model,
                  const train::HoldOut& hold_out, const Log& log) {
  const bool adapts = !fit.training.init_path.empty(), with_conduct = model.network.has_conduct();
  const std::optional<std::size_t> was_own = model.own.player;
  std::optional<std::size_t> own_player = was_own;
  std::optional<Roster> people;
  if (!fit.player.empty()) {
    own_player = model.roster.add(read_player_games(fit.input, with_conduct, fit.player, hold_out, log));
  } else if (const Regulars names =
                 read_all_games(fit.input, with_conduct, fit.player_games, hold_out.data, log);
             !adapts) {
    people = roster_of(names.people, fit, warm, model);
    model.roster =
        begun_with(fit, "roster", "") == "everyone" ? roster_of(names.everyone, fit, warm, model) : *people;
    const auto is_left_out = [&people](const std::string& name) { return !people->find(name); };
    if (std::ranges::any_of(names.everyone, is_left_out))
      log.note("names that may be online accounts are not stored; --know NAME asks for one");
  }
  train::TrainingData& data = hold_out.data;
  if (!fit.player.empty()) {
    model.own = latest_conditions(data.train(), hold_out.judges ? data.judged() : data.test());
  } else if (adapts) {
    model.own = usual_conditions(data.train());
  }
  if (own_player != was_own) model.repertoire = {};
  model.own.player = own_player;
  model.network = model.network.with_players(model.roster.names().size());
  return people.value_or(model.roster);
}

void take_weights(const Model& source, const Roster& roster, Network& network) {
  std::vector<std::optional<std::size_t>> players;
  for (const std::string& name : roster.names()) players.push_back(source.roster.find(name));
  network.take_weights(source.network, players);
}

void keep_only(const Roster& roster, Model& model) {
  NetworkSize size = model.network.size();
  size.players = roster.names().size();
  Network network(size);
  take_weights(model, roster, network);
  model.network = std::move(network);
  model.roster = roster;
}

}  // namespace

void fit_policy(const Fit& fit, const Log& log) {
  std::optional<Model> warm;
  if (!fit.warm_start.empty()) warm = load_model(fit.warm_start);
  Model model = starting_model(fit, warm);
  model.rater.reset();  // It would no longer fit the network.
  train::TrainingData data(fit.training.test_share);
  const bool is_persona = !fit.player.empty() && model.network.has_conduct();
  const Roster named = read_games(fit, warm, model, {fit.training.test_share, data, is_persona}, log);
  if (warm) take_weights(*warm, model.roster, model.network);

  SafetensorsWriter value_tensors(Metadata{});
  add_value_tensors(model.value, "", value_tensors);
  Metadata settings{{"from-ply", std::to_string(fit.from_ply)},
                    {"architecture", std::to_string(model.network.size().version)},
                    {"roster", begun_with(fit, "roster", "people")},
                    {"shortlist", std::to_string(model.network.size().shortlist)},
                    {"value_hash", fmt::format("{:016x}", hash_bytes(value_tensors.bytes()))}};
  if (fit.approved < 1) settings["approved"] = fmt::format("{}", fit.approved);
  const nn::UsePrecision precision(fit.training.precision);
  PolicyLearner learner(model, fit.training.threads, fit.from_ply, settings, fit.approved);
  std::optional<train::GainReport> gain;
  if (!fit.training.init_path.empty())
    gain.emplace([&](std::string_view record) { return learner.evaluate(record); },
                 is_persona ? data.judged() : data.test());

  train::Options training = fit.training;
  training.keeps_best = is_persona;
  std::vector<std::string> verdict;
  run_training(learner, data, training, log, [&](const train::Outcome& result) {
    // The openings of the judged games join the repertoire only after the verdict.
    const Repertoire inherited = model.repertoire;
    if (is_persona) add_openings({&data.test(), &data.train()}, model.repertoire);
    if (gain) verdict = gain->lines();
    model.repertoire = inherited;
    if (is_persona) add_openings({&data.test(), &data.train(), &data.judged()}, model.repertoire);
    if (named.names() != model.roster.names()) keep_only(named, model);
    model.metadata = model_metadata(kPolicyKind, result.data_hash);
    model.metadata.insert(result.options.begin(), result.options.end());
    model.metadata.erase("roster");
    model_file(model).write(fit.model_path);
  });
  for (const std::string& line : verdict) log.note(line);
}

}  // namespace plypipe::policy
