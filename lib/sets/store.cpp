#include "sets/store.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <thread>

#include "base/text.hpp"
#include "io/display.hpp"
#include "io/file.hpp"
#include "io/output.hpp"
#include "sets/contents.hpp"

namespace plypipe::sets {
namespace {

namespace fs = std::filesystem;

// Journals and shards that are not whole yet lie in the two hidden folders.
struct Folders {
  explicit Folders(const fs::path& store)
      : unfinished(store / "unfinished"),
        scratch(store / ".scratch"),
        remade(store / "remade"),
        remaking(store / ".remaking") {}

  fs::path unfinished, scratch, remade, remaking;
};

void write_manifest(const std::string& set, const Manifest& manifest) {
  write_file(manifest_path(set), manifest_text(manifest));
  publish_outputs();
}

std::tm utc_now() { return fmt::gmtime(std::time(nullptr)); }

bool is_dated(std::string name) {
  std::ranges::replace_if(name, is_digit, '0');
  return name == "0000-00-00T000000Z";
}

// A name from the time of day that the store does not have yet.
fs::path dated_path(const fs::path& store, std::string_view prefix) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(100)))
    if (fs::path path = store / fmt::format("{}{:%FT%H%M%SZ}", prefix, utc_now()); !fs::exists(path))
      return path;
}

void flush_to_disk(const fs::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool flushed = file >= 0 && fsync(file) == 0;
  if (file >= 0) close(file);
  if (!flushed) throw_errno(path.string(), "write");
}

std::optional<Manifest> manifest_if_whole(const fs::path& set) try {
  return read_manifest(manifest_path(set));
} catch (const Error&) {
  return std::nullopt;
}

Manifest finished_manifest(const std::string& set) {
  Manifest manifest = read_manifest(manifest_path(set));
  if (!manifest.finished()) throw Error(set, "is not a finished set");
  return manifest;
}

void set_aside_unfinished(const fs::path& store, const Log& log) {
  const Folders folders(store);
  const auto has_games = [](const fs::path& folder) {
    return std::ranges::any_of(names_in(folder), [](auto& name) { return name.starts_with("shard-"); });
  };
  if (has_games(folders.unfinished) || has_games(folders.scratch)) {
    const fs::path aside = dated_path(store, "abandoned-");
    fs::create_directory(folders.unfinished);
    if (fs::exists(folders.scratch)) fs::rename(folders.scratch, folders.unfinished / "journals");
    fs::rename(folders.unfinished, aside);
    log.note("the settings or the engine have changed, so the unfinished set is now " + aside.string());
  }
  fs::remove_all(folders.unfinished);
  fs::remove_all(folders.scratch);
}

void take_stock(const std::string& set, Manifest& manifest, const Log& log) {
  manifest.files = list_shards(set);
  manifest.counts = count_games(set, manifest.files, log);
}

void seal(const std::string& set, const Manifest& manifest) {
  std::string sums;
  for (const ShardFile& file : manifest.files) sums += fmt::format("{}  {}\n", file.sha256, file.name);
  write_file(set + "/SHA256SUMS", sums);
  write_manifest(set, manifest);
}

std::uint64_t forfeits(const Counts& counts) {
  std::uint64_t sum = 0;
  for (const auto& [ending, games] : counts.endings)
    if (ending == "illegal move" || ending == "engine failure" || ending == "time forfeit") sum += games;
  return sum;
}

// A set is renamed before it is taken apart, so a dated folder is always whole. The newest is never among the
// old, whatever the clock says.
void prune(const fs::path& store, const fs::path& newest, unsigned keep, const Log& log) {
  std::vector<std::string> old = names_in(store);
  std::erase_if(old, [&](const std::string& name) {
    return !is_dated(name) || name == newest.filename() || !is_file(manifest_path(store / name));
  });
  for (std::size_t i = 0; i + keep <= old.size(); ++i) {
    fs::rename(store / old[i], Folders(store).scratch / old[i]);
    log.note("removed " + old[i]);
  }
}

// The names of the shards that only one list has, or that differ in this hash.
std::string differing(const std::vector<ShardFile>& one, const std::vector<ShardFile>& other,
                      std::string ShardFile::* hash) {
  std::map<std::string, std::vector<std::string>> hashes;
  for (const auto* list : {&one, &other})
    for (const ShardFile& file : *list) hashes[file.name].push_back(file.*hash);
  std::vector<std::string> names;
  for (const auto& [name, pair] : hashes)
    if (pair.size() != 2 || pair[0] != pair[1]) names.push_back(printable(name));
  return join(names, ", ");
}

bool has_games_hashes(const Manifest& manifest) {
  return std::ranges::none_of(manifest.files, [](const ShardFile& file) { return file.games_hash.empty(); });
}

std::vector<ShardFile> intact_shards(const std::string& set, const Manifest& manifest) {
  std::vector<ShardFile> shards = list_shards(set);
  if (const std::string names = differing(manifest.files, shards, &ShardFile::sha256); !names.empty())
    throw Error(set, "the files differ from the manifest: " + names);
  return shards;
}

}  // namespace

Manifest begin_set(const std::string& store, const Order& order, const Log& log) {
  const Folders folders(store);
  const std::optional<std::string> seed =
      order.seed ? std::optional(std::to_string(*order.seed)) : std::nullopt;
  // A mistake in the options ends the run here, before it can touch the games already played.
  if (const std::optional<Manifest> begun = manifest_if_whole(folders.unfinished)) {
    const Manifest wanted = plan_set(order, seed.value_or(begun->seed));
    if (begun->shards == wanted.shards && settings_unmet(*begun, wanted.settings).empty()) {
      log.note("resuming seed " + begun->seed);
      return *begun;
    }
  }
  std::random_device entropy;
  std::uniform_int_distribution<std::uint64_t> draw(0, (std::uint64_t{1} << 48) - 1);
  Manifest plan = plan_set(order, seed.value_or(std::to_string(draw(entropy))));
  set_aside_unfinished(store, log);
  fs::create_directories(folders.unfinished);
  write_manifest(folders.unfinished, plan);
  log.note("starting seed " + plan.seed);
  return plan;
}

void publish_set(const std::string& store, unsigned keep, const Log& log) {
  const Folders folders(store);
  const std::string set = folders.unfinished;
  Manifest manifest = read_manifest(manifest_path(set));
  take_stock(set, manifest, log);
  const Counts& counts = manifest.counts;
  if (std::ranges::count(manifest.settings, fmt::format("games={}", counts.games)) == 0)
    throw Error(set,
                fmt::format("holds {}, which is not as planned; delete it", counted(counts.games, "game")));
  if (2 * forfeits(counts) >= counts.games) {
    fs::remove_all(set);
    throw Error(fmt::format("{} of {} are forfeits, so the set is dropped", forfeits(counts),
                            counted(counts.games, "game")));
  }
  manifest.created = fmt::format("{:%FT%TZ}", utc_now());
  seal(set, manifest);
  for (const std::string& name : names_in(set)) flush_to_disk(folders.unfinished / name);
  flush_to_disk(set);

  const fs::path dated = dated_path(store, "");
  fs::rename(set, dated);
  fs::remove_all(folders.scratch);
  fs::create_directory(folders.scratch);
  fs::create_directory_symlink(dated.filename(), folders.scratch / "latest");
  fs::rename(folders.scratch / "latest", fs::path(store) / "latest");
  flush_to_disk(store);
  log.note(fmt::format("published {}: {}, {}", dated.filename().string(), counted(counts.games, "game"),
                       counted(counts.duplicates, "duplicate")));
  prune(store, dated, keep, log);
  fs::remove_all(folders.scratch);
}

void verify_set(const std::string& set, const Log& log) {
  const Manifest manifest = finished_manifest(set);
  std::vector<ShardFile> shards = intact_shards(set, manifest);
  if (count_games(set, shards, log) != manifest.counts)
    throw Error(set, "the counts differ from the manifest");
  if (!has_games_hashes(manifest)) return;
  if (const std::string names = differing(manifest.files, shards, &ShardFile::games_hash); !names.empty())
    throw Error(set, "the games differ from the manifest: " + names);
}

Manifest begin_remake(const std::string& store, const std::string& set) {
  const Folders folders(store);
  Manifest manifest = finished_manifest(set);
  if (fs::exists(folders.remade) && fs::equivalent(set, folders.remade))
    throw Error(set, "is where the new copy goes; move it first");
  const std::optional<Manifest> begun = manifest_if_whole(folders.remade);
  if (!fs::exists(folders.remaking) || !begun || manifest_text(*begun) != manifest_text(manifest)) {
    fs::remove_all(folders.remade);
    fs::remove_all(folders.remaking);
    fs::create_directories(folders.remade);
    write_manifest(folders.remade, manifest);
  }
  return manifest;
}

void finish_remake(const std::string& store, const std::string& set, const Log& log) {
  const Folders folders(store);
  Manifest original = finished_manifest(set), copy = original;
  take_stock(folders.remade, copy, log);
  fs::remove_all(folders.remaking);
  seal(folders.remade, copy);
  if (differing(original.files, copy.files, &ShardFile::sha256).empty()) return;
  if (!has_games_hashes(original)) {
    if (list_shards(set).empty())
      throw Error(set,
                  "has neither its shards nor hashes of their games, and the new shards have other bytes");
    original.files = intact_shards(set, original);
    count_games(set, original.files, log);
  }
  if (const std::string names = differing(original.files, copy.files, &ShardFile::games_hash); !names.empty())
    throw Error(
        folders.remade.string(),
        fmt::format("differs from {} in the games of {}; time limits, UCI_Elo and Skill Level make games "
                    "unrepeatable",
                    set, names));
}

}  // namespace plypipe::sets
