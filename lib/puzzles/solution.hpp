#pragma once

#include <optional>
#include <vector>

#include "review/judge.hpp"

namespace plypipe::puzzles {

// Lichess's rules for a puzzle's scores, which are the solver's.

// What the searches below throw.
struct NoScore : Error {
  static constexpr std::string_view kCause = "the engine gave no score";

  NoScore() : Error(std::string(kCause)) {}
};

// How strictly they are applied.
struct Scrutiny {
  double effort;     // Of the searches, as a Judge takes it.
  double margin;     // By how much a rule must be met, in chances from -1 to 1. It may be negative.
  double trust = 1;  // The share of the chances that is believed, short of a mate.
};

// Whether a mistake that changed the score so makes a puzzle. `lead` is the solver's in material.
bool is_opportunity(engine::MoverScore before, engine::MoverScore after, int lead, double margin);

struct Solution {
  std::vector<Move> moves;  // The solver's, with the replies between them.
  engine::MoverScore score;
};

// The line in which each of the solver's moves is unique. It is not followed beyond `most_plies`, unless it
// mates.
std::optional<Solution> solve(History so_far, review::Judge& judge, Scrutiny scrutiny,
                              std::size_t most_plies);

// The score of any position, for its mover.
engine::MoverScore score_of(const History& so_far, review::Judge& judge, double effort);

}  // namespace plypipe::puzzles
