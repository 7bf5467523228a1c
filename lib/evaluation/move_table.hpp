#pragma once

#include "engine/engine.hpp"
#include "formats/reader.hpp"
#include "games/moves.hpp"

namespace plypipe::evaluation {

struct MovePrediction {
  engine::Factory engine;
  engine::Limits limits;
  MoveSelection selection;
  std::vector<engine::OptionSetting> told;  // Options whose values are filled in before each move.
  bool send_clocks = false;
  bool next_moves = false;  // Ask only how each record would go on.
  std::size_t top = 0;      // Write so many candidates for each position, in place of one row.
  double temperature = 50;  // Turns an engine's scores into their probabilities.
  int retries = 2;          // Of a game in which an engine fails.
};

// Reads games or puzzles, whichever the input holds, and writes the table of movepredict(1) in their order.
void predict_moves(const MovePrediction& prediction, const InputOptions& input, Output& out, const Log& log);

// Removes and returns the options whose value is a fact about the mover in braces, such as {elo}. Throws
// UsageError.
std::vector<engine::OptionSetting> take_told_options(std::vector<engine::OptionSetting>& options);

}  // namespace plypipe::evaluation
