#include "steps/ledger.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/stat.h>

#include <filesystem>
#include <set>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "io/file.hpp"
#include "io/input.hpp"

namespace plypipe::steps {
namespace {

using Json = nlohmann::json;

std::string state_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return "";
  return fmt::format("{} {}.{:09}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

// File names need not be UTF-8, so the ledger holds their hashes.
std::string key_of(const std::string& path) { return fmt::format("{:016x}", hash_bytes(path)); }

}  // namespace

Ledger::Ledger(std::string out, std::string pipelines)
    : out_(std::move(out)), pipelines_(std::move(pipelines)) {
  if (!is_file(path())) return;
  try {
    const Json json = Json::parse(open_input(path(), Log::silent()).read_to_end());
    for (const auto& [key, row] : json.at("targets").items())
      targets_[key] = {row.at(0), row.at(1), row.at(2)};
    for (const auto& [key, row] : json.at("sources").items()) sources_[key] = {row.at(0), row.at(1)};
  } catch (const Json::exception&) {
    throw Error(path(),
                "is damaged; delete it, and run make -B unless the settings are those of the last run");
  }
}

std::uint64_t Ledger::checksum_of(const std::string& input) {
  Source& source = sources_[key_of(input)];
  if (const std::string state = state_of(input); state != source.state) source = {state, hash_file(input, 0)};
  return source.checksum;
}

std::vector<std::string> Ledger::outdated(const std::vector<Step>& steps) {
  std::set<std::string_view> made_here;
  for (const Step& step : steps) made_here.insert(step.target);

  std::vector<std::string> names;
  for (const Step& step : steps) {
    if (step.runs_always) continue;  // Its target may be that of a step in the pipeline that it runs.
    std::uint64_t wanted =
        hash_bytes(with_folder_named(with_folder_named(step.recipe, out_, "OUT"), pipelines_, "PIPELINES"));
    for (const std::string& input : step.inputs)
      if (!made_here.contains(input) && is_file(input))
        wanted = hash_bytes(std::to_string(checksum_of(input)), wanted);

    const std::string state = state_of(step.target);
    const std::filesystem::path from_out =
        std::filesystem::absolute(step.target).lexically_relative(std::filesystem::absolute(out_));
    Target& target = targets_.try_emplace(key_of(from_out), Target{state, wanted, wanted}).first->second;
    target = {state, state == target.state ? target.made_by : target.wanted, wanted};
    if (target.made_by != wanted) names.push_back(step.target);
  }
  return names;
}

void Ledger::save() const {
  Json json{{"targets", Json::object()}, {"sources", Json::object()}};
  for (const auto& [key, target] : targets_)
    json["targets"][key] = {target.state, target.made_by, target.wanted};
  for (const auto& [key, source] : sources_) json["sources"][key] = {source.state, source.checksum};
  std::filesystem::create_directories(std::filesystem::path(path()).parent_path());
  write_file(path(), json.dump() + '\n');
}

}  // namespace plypipe::steps
