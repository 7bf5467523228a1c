#pragma once

#include <optional>
#include <string>

#include "policy/features/feature_set.hpp"
#include "policy/network.hpp"
#include "policy/repertoire.hpp"
#include "policy/roster.hpp"
#include "value/network.hpp"
#include "value/quantised.hpp"

namespace plypipe::policy {

// Turns what a game shows into a rating: a linear regression, and the spread of its errors.
struct Rater {
  static constexpr std::size_t kFeatures = 37;

  std::vector<double> weights;    // One a feature.
  double mean = 0, variance = 1;  // Of the ratings that it learned from.
  // The expected squared error of one game's guess is the first plus the second times its `brevity`.
  double error = 1, error_of_brevity = 0;
  double player_variance = 0;  // The variance of what the errors of one player's games share.
  double interval_z = 1;  // The standard deviations within which 80% of its errors lie; they are not normal.
};

// All that a policy's file holds; see plypipe-models(5).
struct Model {
  Network network;
  value::Network value;  // The one that it was trained with, which probes the moves.
  Roster roster;
  Conditions own;  // How it plays unless told otherwise.
  std::optional<Rater> rater;
  Metadata metadata;      // How it was trained.
  Repertoire repertoire;  // Of its own player.
};

// A model made ready for prediction, which any number of threads can share.
struct QuantisedModel {
  explicit QuantisedModel(Model model) : floats(std::move(model)) {}
  QuantisedModel(const QuantisedModel&) = delete;
  QuantisedModel& operator=(const QuantisedModel&) = delete;

  Model floats;
  nn::QuantisedWeights weights{floats.network.parameters()};
  value::QuantisedNetwork value{floats.value};
};

// These throw Error. `name_or_path` is as for resolve_model.
Model load_model(const std::string& name_or_path);
Model read_model(const Safetensors& file);
SafetensorsWriter model_file(const Model& model);

}  // namespace plypipe::policy
