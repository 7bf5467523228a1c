#include "policy/train/fit.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "io/model_file.hpp"
#include "policy/train/dataset.hpp"
#include "policy/train/learner.hpp"
#include "train/loop.hpp"

namespace plypipe::policy {
namespace {

// Reads the games, and gives the model the players and the usual conditions that it is to learn from them.
void read_games(const Fit& fit, Model& model, train::TrainingData& data, const Log& log) {
  const bool adapts = !fit.training.init_path.empty();
  std::optional<std::size_t> own_player = model.own.player;
  if (!fit.player.empty()) {
    own_player =
        model.roster.add(read_player_games(fit.input, fit.player, fit.training.test_share, data, log));
  } else {
    for (const std::string& name : read_all_games(fit.input, fit.player_games, data, log))
      if (!adapts) model.roster.add(name);
  }
  if (adapts || own_player) model.own = usual_conditions(data.train());
  model.own.player = own_player;
  model.network = model.network.with_players(model.roster.names().size());
}

Model starting_model(const Fit& fit) {
  const auto value = [&] {
    return value::load_value_network(find_model(fit.value_model.empty() ? "value" : fit.value_model));
  };
  if (!fit.training.init_path.empty()) {
    Model model = load_model(fit.training.init_path);
    if (!fit.value_model.empty()) model.value = value();
    return model;
  }
  Model model{.network = Network(fit.size), .value = value()};
  model.network.parameters().randomise(fit.training.seed);
  return model;
}

}  // namespace

void fit_policy(const Fit& fit, const Log& log) {
  Model model = starting_model(fit);
  model.rater.reset();  // It would no longer fit the network.
  train::TrainingData data(fit.training.test_share);
  read_games(fit, model, data, log);

  SafetensorsWriter value_tensors(Metadata{});
  add_value_tensors(model.value, "", value_tensors);
  Metadata settings{{"from-ply", std::to_string(fit.from_ply)},
                    {"shortlist", std::to_string(model.network.size().shortlist)},
                    {"value_hash", fmt::format("{:016x}", hash_bytes(value_tensors.bytes()))}};
  if (fit.approved < 1) settings["approved"] = fmt::format("{}", fit.approved);
  PolicyLearner learner(model, fit.training.threads, fit.from_ply, settings, fit.approved);
  std::optional<train::GainReport> gain;
  if (!fit.training.init_path.empty())
    gain.emplace([&](std::string_view record) { return learner.evaluate(record); }, data.test());
  run_training(learner, data, fit.training, log, [&](const train::Outcome& result) {
    model.metadata = model_metadata(kPolicyKind, result.data_hash);
    model.metadata.insert(result.options.begin(), result.options.end());
    model_file(model).write(fit.model_path);
  });
  if (gain)
    for (const std::string& line : gain->lines()) log.note(line);
}

}  // namespace plypipe::policy
