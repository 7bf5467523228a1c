#include "policy/train/fit.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/hash.hpp"
#include "io/model_file.hpp"
#include "policy/train/dataset.hpp"
#include "stats/intervals.hpp"
#include "train/loop.hpp"

namespace plypipe::policy {
namespace {

constexpr std::size_t kMostGames = 2000;  // More would only cost time.
constexpr int kPastOpening = 11;

struct AccuracyGain {
  ClusteredMean before, after, gain;

  std::string line(std::string_view what) const {
    const Estimate points = gain.mean();
    const std::string interval = std::isnan(points.low) ? ""
                                                        : fmt::format(" (95% interval {:+.1f} to {:+.1f})",
                                                                      100 * points.low, 100 * points.high);
    return fmt::format("{}: {:.1f}% of {} moves matched before, {:.1f}% now; gain {:+.1f} points{}", what,
                       100 * before.mean().value, gain.count(), 100 * after.mean().value, 100 * points.value,
                       interval);
  }
};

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

GainReport::GainReport(PolicyLearner& before, train::Spool& held_out)
    : held_out_(held_out), before_(evaluate(before)) {}

GainReport::Answers GainReport::evaluate(PolicyLearner& learner) const {
  Answers answers;
  held_out_.flush();
  held_out_.each_record([&](std::string_view record) {
    if (answers.size() < kMostGames) answers.push_back(learner.evaluate(record));
  });
  return answers;
}

std::vector<std::string> GainReport::lines(PolicyLearner& after) const {
  const Answers now = evaluate(after);
  AccuracyGain all, late;
  for (std::size_t game = 0; game < now.size(); ++game)
    for (std::size_t i = 0; i < now[game].size(); ++i) {
      const auto add = [was = before_[game][i].right, is = now[game][i].right, game](AccuracyGain& to) {
        to.before.add(Cluster{game}, was);
        to.after.add(Cluster{game}, is);
        to.gain.add(Cluster{game}, int{is} - int{was});
      };
      add(all);
      if (now[game][i].ply >= kPastOpening) add(late);
    }
  if (all.gain.count() == 0) return {"no move was held out, so the gain is unknown"};
  std::vector lines{all.line(fmt::format("{} held-out games, all plies", now.size()))};
  if (late.gain.count() > 0) lines.push_back(late.line(fmt::format("from ply {}", kPastOpening)));
  if (!(all.gain.mean().low > 0))
    lines.emplace_back("no gain over the base model can be told from chance; more games would help");
  return lines;
}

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
  std::optional<GainReport> gain;
  if (!fit.training.init_path.empty()) gain.emplace(learner, data.test());
  run_training(learner, data, fit.training, log, [&](const train::Outcome& result) {
    model.metadata = model_metadata(kPolicyKind, result.data_hash);
    model.metadata.insert(result.options.begin(), result.options.end());
    model_file(model).write(fit.model_path);
  });
  if (gain)
    for (const std::string& line : gain->lines(learner)) log.note(line);
}

}  // namespace plypipe::policy
