#pragma once

#include <string>
#include <vector>

#include "base/log.hpp"
#include "sets/manifest.hpp"

namespace plypipe::sets {

std::string sha256_of(const std::string& path);  // In hex. Throws Error.

// The names and checksums of the shards that a folder holds.
std::vector<ShardFile> list_shards(const std::string& set);

// Reads every game of these shards, checks every move, and gives each shard its hash of the games. That
// covers the play, players, ratings, result, clocks and evals, and so outlasts changes of format and
// compression.
Counts count_games(const std::string& set, std::vector<ShardFile>& shards, const Log& log);

}  // namespace plypipe::sets
