#pragma once

#include "games/reader.hpp"
#include "games/writer.hpp"
#include "io/output.hpp"
#include "uci/engine_client.hpp"

namespace plypipe {

struct ScoreSettings {
  EngineSetup engine;
  SearchLimits limits;
  bool keep_evals = false;  // Score only the moves that have none.
  int retries = 3;
  unsigned jobs = 1;
  GameFormat format = GameFormat::Jsonl;
};

// Writes the games in their order, with the engine's evals. Each game's evals depend on that game alone.
// A game that the engine cannot take is written as it came, or with `input.strict` is an Error.
void score_games(const GameInput& input, const ScoreSettings& settings, Output& out, const Log& log);

}  // namespace plypipe
