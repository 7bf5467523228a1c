#pragma once

#include <string>
#include <vector>

#include "formats/reader.hpp"
#include "policy/network.hpp"
#include "train/options.hpp"

namespace plypipe::policy {

struct Fit {
  InputOptions input;
  std::vector<std::string> player;  // The spellings of one name. Empty to learn from everyone.
  int from_ply = 1;
  double approved = 1;      // See PolicyLearner.
  std::string value_model;  // Empty for that of the starting model, or else the shipped one.
  // The next seven are for a new model.
  std::string warm_start;  // A model whose size and weights it starts with. Empty for random weights.
  std::size_t width = NetworkSize().width, shortlist = NetworkSize().shortlist;  // Without a warm start.
  std::optional<std::size_t> layers;  // If not given, those of the warm start, or else the usual.
  std::optional<int> architecture;    // If not given, that of an interrupted run, or else the newest.
  std::size_t player_games = 100;     // The fewest that make a player known by name.
  std::vector<std::string> known;     // Players to know by name in any case, as online accounts are not.
  train::Options training;
  std::string model_path;
};

// Trains a policy and writes it. Throws Error.
void fit_policy(const Fit& fit, const Log& log);

}  // namespace plypipe::policy
