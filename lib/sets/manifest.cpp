#include "sets/manifest.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "io/input.hpp"

namespace plypipe::sets {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kKind = "plypipe set";

}  // namespace

Manifest parse_manifest(std::string_view text, const std::string& place) try {
  const Json json = Json::parse(text);
  if (json.at("kind").get<std::string>() != kKind || json.at("version") != 1)
    throw Error(place, "is not the manifest of a set, version 1");
  Manifest manifest;
  json.at("seed").get_to(manifest.seed);
  json.at("shards").get_to(manifest.shards);
  json.at("engine").at("command").get_to(manifest.engine);
  if (const Json& sum = json.at("engine").at("sha256"); !sum.is_null()) sum.get_to(manifest.engine_sha256);
  json.at("directory").get_to(manifest.directory);
  json.at("arguments").get_to(manifest.arguments);
  json.at("settings").get_to(manifest.settings);
  if (!json.contains("created")) return manifest;

  json.at("created").get_to(manifest.created);
  const Json& counts = json.at("counts");
  counts.at("games").get_to(manifest.counts.games);
  counts.at("plies").get_to(manifest.counts.plies);
  counts.at("duplicates").get_to(manifest.counts.duplicates);
  counts.at("results").get_to(manifest.counts.results);
  counts.at("endings").get_to(manifest.counts.endings);
  counts.at("players").get_to(manifest.counts.players);
  for (const Json& file : json.at("files"))
    manifest.files.push_back({file.at("name"), file.at("sha256"), file.value("games_hash", "")});
  return manifest;
} catch (const Json::exception& error) {
  throw Error(place, std::string("is not the manifest of a set: ") + error.what());
}

std::string manifest_text(const Manifest& manifest) {
  using Ordered = nlohmann::ordered_json;
  Ordered json{{"kind", kKind},
               {"version", 1},
               {"seed", manifest.seed},
               {"shards", manifest.shards},
               {"engine",
                {{"command", manifest.engine},
                 {"sha256", manifest.engine_sha256.empty() ? Ordered() : Ordered(manifest.engine_sha256)}}},
               {"directory", manifest.directory},
               {"arguments", manifest.arguments},
               {"settings", manifest.settings}};
  if (manifest.finished()) {
    const Counts& counts = manifest.counts;
    json["created"] = manifest.created;
    json["counts"] = {{"games", counts.games},           {"plies", counts.plies},
                      {"duplicates", counts.duplicates}, {"results", counts.results},
                      {"endings", counts.endings},       {"players", counts.players}};
    for (const ShardFile& file : manifest.files)
      json["files"].push_back(
          {{"name", file.name}, {"sha256", file.sha256}, {"games_hash", file.games_hash}});
  }
  return json.dump(2, ' ', false, Ordered::error_handler_t::replace) + '\n';
}

std::string manifest_path(const std::string& set) { return set + "/manifest.json"; }

Manifest read_manifest(const std::string& path) {
  Input input = open_input(path, Log::silent());
  return parse_manifest(input.read_to_end(), input.name());
}

}  // namespace plypipe::sets
