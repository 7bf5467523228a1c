#pragma once

#include <string>

#include "games/writer.hpp"
#include "match/match_settings.hpp"

namespace plypipe {

struct MatchOutput {
  std::string path;  // Empty for stdout. A file is built in a journal beside it.
  GameFormat format = GameFormat::Jsonl;
  bool resume = false;
};

// Plays `jobs` games at a time, and writes them in the order of their numbers.
void run_match(const MatchSettings& settings, unsigned jobs, const MatchOutput& output, const Log& log);

}  // namespace plypipe
