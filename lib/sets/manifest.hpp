#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// A set is a folder of shards with a manifest.json; see plypipe-datasets(7).

namespace plypipe::sets {

using Tally = std::map<std::string, std::uint64_t>;

struct Counts {
  std::uint64_t games = 0, plies = 0;
  std::uint64_t duplicates = 0;  // Games with the start and the moves of an earlier one.
  Tally results, endings, players;

  bool operator==(const Counts&) const = default;
};

struct ShardFile {
  std::string name, sha256;
  std::string games_hash;  // Empty in the manifests of releases 1 and 2.
};

struct Manifest {
  // The plan: all that is needed to play the games.
  std::string seed;  // Text, as readers of JSON may round large numbers.
  unsigned shards = 1;
  std::string engine, engine_sha256;  // A built-in engine has no checksum.
  std::string directory;
  std::vector<std::string> arguments, settings;  // Of selfplay; the lines of its --show-settings.

  // Only a finished set has these.
  std::string created;
  Counts counts;
  std::vector<ShardFile> files;

  bool finished() const { return !created.empty(); }
};

Manifest parse_manifest(std::string_view text, const std::string& place);  // Throws Error.
std::string manifest_text(const Manifest& manifest);

std::string manifest_path(const std::string& set);
Manifest read_manifest(const std::string& path);

}  // namespace plypipe::sets
