#include "report/sources.hpp"

#include <algorithm>
#include <filesystem>

#include "io/display.hpp"
#include "io/input.hpp"

namespace plypipe::report {
namespace {

namespace fs = std::filesystem;

// Pipelines give every run the same file names, so there the folder says more.
std::string name_of(fs::path path) {
  if (path == "-") return "games";
  if (path.extension() == ".zst") path.replace_extension();
  const fs::path stem = path.stem();
  const bool usual = stem == "stats" || stem == "loss" || stem == "scores" || stem == "errors" ||
                     stem == "matches" || stem == "match";
  return usual && path.has_parent_path() ? path.parent_path() : path.replace_extension();
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> entries(fs::directory_iterator(folder, error), {});
  if (error) throw Error(folder.string(), "cannot list: " + error.message());
  std::sort(entries.begin(), entries.end());
  return entries;
}

bool is_result(const Tables& tables) { return tables.scores || tables.matches || tables.losses; }

// Adds a file's table to a dataset's.
void merge(Tables& dataset, Tables file, const std::string& path) {
  const auto take = [&](auto Tables::* member) {
    if (!(file.*member)) return;
    if (dataset.*member)
      throw Error(path, excerpt(dataset.name) + " has such a table already; name it with NAME=FILE");
    dataset.*member = std::move(file.*member);
  };
  take(&Tables::stats);
  take(&Tables::move_map);
  take(&Tables::game_map);
  take(&Tables::scores);
}

Tables read_dataset(const fs::path& folder, const std::string& name, const Log& log) {
  Tables dataset{.name = name};
  for (const fs::path& path : entries_of(folder))
    if (path.extension() == ".tsv")
      if (auto file = read_tables(open_text(path, log))) merge(dataset, std::move(*file), path);
  if (!dataset.stats)
    throw Error(folder.string(), "holds no table of gamestats; a folder of results goes after --results");
  return dataset;
}

void search_in(const fs::path& top, const fs::path& folder, Sources& sources, const Log& log) {
  for (const fs::path& path : entries_of(folder)) {
    try {
      std::error_code unknown_is_no;
      if (path.filename().string().starts_with('.')) continue;
      if (fs::is_directory(fs::symlink_status(path, unknown_is_no))) {
        if (!fs::exists(path / "stats.tsv", unknown_is_no)) search_in(top, path, sources, log);
      } else if ((path.extension() == ".tsv" || path.extension() == ".txt") &&
                 fs::is_regular_file(path, unknown_is_no)) {
        auto file = read_tables(open_text(path, log));
        if (!file || !is_result(*file)) continue;
        const fs::path top_name = folder == top ? fs::canonical(top).filename() : fs::path();
        file->name = name_of(top_name / path.lexically_relative(top));
        sources.results.push_back(std::move(*file));
      }
    } catch (const Error& error) {
      // A training may be writing its log, and nobody asked for this file by name.
      log.note(sources.problems.emplace_back(printable(error.what())) + "; left out");
    }
  }
}

}  // namespace

void Sources::add_operand(const std::string& operand, const Log& log) {
  std::error_code unknown_is_no;
  const std::size_t equals = fs::exists(operand, unknown_is_no) ? std::string::npos : operand.find('=');
  const bool named = equals != std::string::npos;
  const std::string path = named ? operand.substr(equals + 1) : operand;
  const bool is_folder = fs::is_directory(path, unknown_is_no);
  std::string name = operand.substr(0, equals);
  if (!named) name = is_folder ? fs::canonical(path).filename().string() : name_of(path);

  std::optional<Tables> file;
  if (is_folder) {
    file = read_dataset(path, name, log);
  } else {
    Input input = open_text(path, log);
    const std::string place = input.name();
    if (input.peek(1).empty()) {
      input.throw_if_failed();
      if (path == "-" && !results.empty()) return;
      throw Error(place, "is empty");
    }
    file = read_tables(std::move(input));
    if (!file) throw Error(place, "is no table that a report shows; pipe games through gamestats first");
    file->name = name;
  }

  const auto dataset =
      std::find_if(datasets.begin(), datasets.end(), [&](auto& known) { return known.name == name; });
  if (dataset != datasets.end() && !file->matches && !file->losses) {
    merge(*dataset, std::move(*file), path);
  } else if (file->stats) {
    datasets.push_back(std::move(*file));
  } else if (is_result(*file)) {
    results.push_back(std::move(*file));
  } else {
    throw Error(path,
                "a map follows the tables of its games, under the same name: NAME=stats.tsv NAME=map.tsv");
  }
}

void Sources::search(const std::string& folder, const Log& log) { search_in(folder, folder, *this, log); }

}  // namespace plypipe::report
