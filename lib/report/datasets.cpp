#include "report/datasets.hpp"

#include <fmt/format.h>
#include <glob.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "base/error.hpp"

namespace plypipe::report {
namespace {

// So many files could be neither plotted apart nor listed in a recipe.
constexpr std::size_t kManyFiles = 100;

struct NamedFiles {
  std::string name, pattern;
  std::vector<std::string> files;
};

NamedFiles expand(const std::string& word) {
  const std::size_t equals = word.find('=');
  NamedFiles entry{.pattern = word};
  if (equals != std::string::npos) entry = {word.substr(0, equals), word.substr(equals + 1)};
  glob_t found{};
  glob(entry.pattern.c_str(), GLOB_TILDE, nullptr, &found);
  entry.files.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  if (entry.files.empty()) throw Error(fmt::format("there is no file '{}'", entry.pattern));
  for (const std::string& file : entry.files)
    if (file.find_first_of(" \t\n=") != std::string::npos)
      throw Error(file,
                  "make cannot handle a path with spaces or = in it. Rename it, or use a symbolic link");
  return entry;
}

std::string short_name(std::filesystem::path file) {
  if (const auto ending = file.extension();
      ending == ".zst" || ending == ".gz" || ending == ".bz2" || ending == ".xz")
    file.replace_extension();
  return file.stem();
}

void add_file(std::vector<Dataset>& datasets, const std::string& name, const std::string& file) {
  std::string folder = name;
  std::ranges::replace_if(
      folder, [](char c) { return std::string_view("/.*?[]{}~!,").find(c) != std::string_view::npos; }, '_');
  auto dataset = std::ranges::find(datasets, folder, &Dataset::folder);
  if (dataset == datasets.end()) dataset = datasets.insert(dataset, {name, folder});
  if (dataset->name != name)
    throw Error(fmt::format("the names {} and {} differ only in punctuation. Name the files with NAME=FILE",
                            dataset->name, name));
  if (std::ranges::count(dataset->files, file) == 0) dataset->files.push_back(file);
}

}  // namespace

std::vector<Dataset> group_files(const std::vector<std::string>& words) {
  std::vector<NamedFiles> entries;
  std::map<std::string, std::set<std::string>> namesakes;
  std::size_t files = 0;
  for (const std::string& word : words) {
    const NamedFiles& entry = entries.emplace_back(expand(word));
    files += entry.files.size();
    if (entry.name.empty())
      for (const std::string& file : entry.files) namesakes[short_name(file)].insert(file);
  }

  std::vector<Dataset> datasets;
  for (const NamedFiles& entry : entries) {
    if (files >= kManyFiles) {
      add_file(datasets, entry.name.empty() ? "games" : entry.name, entry.pattern);
      continue;
    }
    for (const std::string& file : entry.files) {
      const std::string own_name = namesakes[short_name(file)].size() > 1 ? file : short_name(file);
      add_file(datasets, entry.name.empty() ? own_name : entry.name, file);
    }
  }
  return datasets;
}

}  // namespace plypipe::report
