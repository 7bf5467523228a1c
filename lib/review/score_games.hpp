#pragma once

#include "engine/engine.hpp"
#include "formats/reader.hpp"
#include "formats/writer.hpp"
#include "io/output.hpp"
#include "tensors/positions.hpp"

namespace plypipe::review {

struct ScoreSettings {
  engine::Factory engine;
  engine::Limits limits;
  bool keep_evals = false;           // Score only the moves that have none.
  bool annotate = false;             // Mark the bad moves.
  tensors::DropRules drop;           // The positions that are not searched.
  std::size_t shares = 0;            // So many of each position's best moves get a share.
  double temperature = 50;           // As a Player's.
  bool by_chances = false;           // The shares go by winning chances more than by centipawns.
  bool reweighs = false;             // The shares that a game has are the prior of the new ones.
  std::optional<int> played_favour;  // The played move gets a share too, as if so many centipawns better.
  bool shows_record = false;  // The model is told the ratings and clocks, which should not sway a judge.
  int retries = 3;
  unsigned jobs = 1;
  GameFormat format = GameFormat::Jsonl;
};

// Writes the games in their order, with the engine's evals. Each game's evals depend on that game alone.
// A game that the engine cannot take is written as it came, or with `input.strict` is an Error.
void score_games(const InputOptions& input, const ScoreSettings& settings, Output& out, const Log& log);

}  // namespace plypipe::review
