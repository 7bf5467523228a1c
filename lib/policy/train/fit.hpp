#pragma once

#include <optional>
#include <string>
#include <vector>

#include "games/reader.hpp"
#include "policy/network.hpp"
#include "policy/train/learner.hpp"
#include "train/options.hpp"
#include "train/spool.hpp"

namespace plypipe::policy {

// Compares a model before and after training, move by move, on the games that were held out.
class GainReport {
 public:
  GainReport(PolicyLearner& before, train::Spool& held_out);

  // A line for all moves and one for those past the opening, and a warning if nothing was gained.
  std::vector<std::string> lines(PolicyLearner& after) const;

 private:
  using Answers = std::vector<std::vector<PolicyLearner::Answer>>;  // By game.

  Answers evaluate(PolicyLearner& learner) const;

  train::Spool& held_out_;
  Answers before_;
};

struct Fit {
  InputOptions input;
  std::vector<std::string> player;  // The spellings of one name. Empty to learn from everyone.
  int from_ply = 1;
  double approved = 1;      // See PolicyLearner.
  std::string value_model;  // Empty for that of the starting model, or else the shipped one.
  // These two are for a new model.
  NetworkSize size;
  std::size_t player_games = 100;  // The fewest that make a player known by name.
  train::Options training;
  std::string model_path;
};

// Trains a policy and writes it. Throws Error.
void fit_policy(const Fit& fit, const Log& log);

}  // namespace plypipe::policy
