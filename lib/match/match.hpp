#pragma once

#include <string>

#include "games/writer.hpp"
#include "io/journal.hpp"
#include "match/settings.hpp"

namespace plypipe::match {

struct MatchOutput {
  std::string path;  // Empty for stdout. A file is built in a journal beside it.
  GameFormat format = GameFormat::Jsonl;
  Resume resume = Resume::No;
};

// Plays `jobs` games at a time, and writes them in the order of their numbers.
void run_match(const Settings& settings, unsigned jobs, const MatchOutput& output, const Log& log);

}  // namespace plypipe::match
