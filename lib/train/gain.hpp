#pragma once

#include <functional>
#include <string>
#include <vector>

#include "train/spool.hpp"

namespace plypipe::train {

struct Guess {
  int ply;
  bool right;  // Whether the likeliest move was the one played.
};

// Compares a model before and after training, move by move, on the games that were held out.
class GainReport {
 public:
  using Evaluate = std::function<std::vector<Guess>(std::string_view record)>;

  GainReport(Evaluate evaluate, Spool& held_out);  // Before the training.

  // After it: a line for all moves and one for those past the opening, and a warning if nothing was gained.
  std::vector<std::string> lines() const;

 private:
  using Guesses = std::vector<std::vector<Guess>>;  // By game.

  Guesses guesses() const;

  Evaluate evaluate_;
  Spool& held_out_;
  Guesses before_;
};

}  // namespace plypipe::train
