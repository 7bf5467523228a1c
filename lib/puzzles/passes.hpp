#pragma once

#include <string>

#include "engine/engine.hpp"
#include "formats/reader.hpp"
#include "formats/writer.hpp"

namespace plypipe::puzzles {

struct Settings {
  std::string rater = "puzzles";
  GameFormat format = GameFormat::Csv;
  unsigned jobs = 1;

  // For finding puzzles.
  engine::Factory engine;
  engine::Spec engine_spec{.command = ""};
  engine::Limits limits;
  std::string cache_path;
  std::string player;  // Empty for anyone.
  bool all = false;
  int retries = 3;
};

// Writes the puzzles of games in their order. A game that the engine cannot take is left out, or with
// `input.strict` is an Error.
void write_puzzles(const Settings& settings, const InputOptions& input, Output& out, const Log& log);

// Writes puzzles again with predicted ratings. Other records are left out likewise.
void rate_puzzles(const Settings& settings, const InputOptions& input, Output& out, const Log& log);

}  // namespace plypipe::puzzles
