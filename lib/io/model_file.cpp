#include "io/model_file.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/file.hpp"

namespace plypipe::inline io {
namespace {

namespace fs = std::filesystem;

// Empty if the program has been moved away from its models.
fs::path shipped_folder() {
  fs::path folder = own_folder();
  fs::path installed = folder.parent_path() / "share/plypipe/pipelines/models";
  if (is_folder(installed)) return installed;
  for (; folder.has_relative_path(); folder = folder.parent_path())
    if (is_folder(folder / "pipelines/models")) return folder / "pipelines/models";
  return {};
}

}  // namespace

Metadata model_metadata(const ModelKind& kind, std::uint64_t data_hash) {
  return {{"kind", std::string(kind.name)},
          {"version", std::to_string(kind.version)},
          {"data_hash", fmt::format("{:016x}", data_hash)}};
}

std::string_view kind_of(const Safetensors& file) {
  const auto found = file.metadata().find("kind");
  return found == file.metadata().end() ? std::string_view() : found->second;
}

std::string describe_kind(const Safetensors& file) {
  return kind_of(file).empty() ? "no plypipe model" : "a model of kind " + excerpt(kind_of(file));
}

int require_kind(const Safetensors& file, const ModelKind& kind) {
  if (kind_of(file) != kind.name) {
    throw Error(file.name(), fmt::format("holds {}; this needs one of kind {}, which {} makes",
                                         describe_kind(file), excerpt(kind.name), kind.made_by));
  }
  const auto version = static_cast<int>(file.integer("version", 1, std::numeric_limits<int>::max()));
  if (version > kind.version)
    throw Error(file.name(), fmt::format("has format version {}, and this plypipe reads up to {}; upgrade it",
                                         version, kind.version));
  return version;
}

std::string shipped_model(const std::string& name) {
  const fs::path folder = shipped_folder();
  if (folder.empty() || name.empty() || name.find_first_of("/.") != std::string::npos) return {};
  for (const fs::path& path : {folder / (name + ".safetensors"), folder / name})
    if (io::exists(path)) return path;
  return {};
}

std::string find_model(const std::string& path_or_name) {
  const bool is_name = path_or_name.find_first_of("/.") == std::string::npos;
  if (!is_name || is_file(path_or_name)) return path_or_name;
  // Before a folder at hand, which may well be a run of the pipeline of that name.
  if (std::string shipped = shipped_model(path_or_name); !shipped.empty()) return shipped;
  const fs::path folder = shipped_folder();
  if (io::exists(path_or_name)) return path_or_name;
  throw Error(path_or_name, folder.empty()
                                ? "no such file, and no folder of shipped models is near this program"
                                : "no such file, and no shipped model of that name in " + folder.string());
}

}  // namespace plypipe::inline io
