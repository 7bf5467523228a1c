#include "base/shipped_model.hpp"

#include <filesystem>

#include "base/error.hpp"

namespace plypipe {
namespace {

namespace fs = std::filesystem;

// Empty if the program has been moved away from its models.
fs::path shipped_folder() {
  std::error_code ignored;
  fs::path folder = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  fs::path installed = folder.parent_path() / "share/plypipe/pipelines/models";
  if (fs::is_directory(installed, ignored)) return installed;
  for (; folder.has_relative_path(); folder = folder.parent_path())
    if (fs::is_directory(folder / "pipelines/models", ignored)) return folder / "pipelines/models";
  return {};
}

}  // namespace

std::string find_model(const std::string& path_or_name) {
  std::error_code ignored;
  const bool is_name = path_or_name.find_first_of("/.") == std::string::npos;
  if (!is_name || fs::is_regular_file(path_or_name, ignored)) return path_or_name;
  const fs::path folder = shipped_folder(), shipped = folder / (path_or_name + ".safetensors");
  // Before a folder at hand, which may well be a run of the pipeline of that name.
  if (!folder.empty() && fs::exists(shipped, ignored)) return shipped;
  if (fs::exists(path_or_name, ignored)) return path_or_name;
  throw Error(path_or_name, folder.empty()
                                ? "no such file, and no folder of shipped models is near this program"
                                : "no such file, and no shipped model of that name in " + folder.string());
}

}  // namespace plypipe
