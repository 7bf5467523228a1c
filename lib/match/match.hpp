#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/range.hpp"
#include "formats/writer.hpp"
#include "io/journal.hpp"
#include "match/openings.hpp"
#include "match/player.hpp"
#include "match/referee.hpp"

namespace plypipe::match {

// All that decides which games a run plays, and how it copes with failing engines.
struct Settings {
  std::array<PlayerSettings, 2> players;  // The engine and its opponent.
  std::array<engine::Factory, 2> engines;
  std::array<std::string, 2> fingerprints;  // Of the files that each engine is made of.
  std::array<std::string, 2> named_files;   // The fingerprints of the models that they are given.
  std::array<std::string, 2> helpers;       // The same of a model that may move for them.
  bool two_sided = false;  // The players take turns at White, and the records say who is who.
  bool paired = false;     // Each opening is played twice.
  std::optional<Range> elo_range;
  OpeningSettings openings;
  Adjudication adjudication;
  std::chrono::milliseconds time_margin{100};
  std::uint64_t games = 100;
  Seed seed{1};
  Shard shard;
  int retries = 3;
};

// A "name=value" for each setting that bears on the games, with hashes standing for files.
std::vector<std::string> describe(const Settings& settings, const Openings& openings);

struct MatchOutput {
  std::string path;  // Empty for stdout. A file is built in a journal beside it.
  GameFormat format = GameFormat::Jsonl;
  Resume resume = Resume::No;
};

// Plays on `jobs` threads, and writes the games in the order of their numbers.
void run_match(const Settings& settings, unsigned jobs, const MatchOutput& output, const Log& log);

}  // namespace plypipe::match
