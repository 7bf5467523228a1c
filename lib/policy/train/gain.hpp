#pragma once

#include <string>
#include <vector>

#include "policy/train/learner.hpp"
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

}  // namespace plypipe::policy
