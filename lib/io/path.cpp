#include "io/path.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <filesystem>

#include "base/text.hpp"

namespace plypipe::inline io {
namespace {

namespace fs = std::filesystem;

std::optional<int> descriptor_at(const fs::path& path) {
  std::error_code ignored;
  const bool listed = fs::equivalent(path.parent_path(), "/proc/self/fd", ignored);
  return listed ? parse_number<int>(path.filename().string()) : std::nullopt;
}

}  // namespace

std::string link_target(const std::string& path) {
  constexpr int kMostLinks = 40;
  fs::path at = path;
  std::error_code error;
  for (int links = 0; links < kMostLinks && !descriptor_at(at) && fs::is_symlink(at, error); ++links)
    at = at.parent_path() / fs::read_symlink(at, error);
  return at;
}

std::optional<int> descriptor_named(const std::string& path) { return descriptor_at(link_target(path)); }

bool is_stdout(const std::string& output) {
  return output.empty() || output == "-" || descriptor_named(output) == 1;
}

std::string file_identity(const std::string& path) {
  if (struct stat status{}; stat(path.c_str(), &status) == 0)
    return S_ISCHR(status.st_mode) ? "" : fmt::format("{}:{}", status.st_dev, status.st_ino);
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(link_target(path), ignored), ignored);
}

NameEndings endings_of(const std::string& path) {
  fs::path name = lower_case(path);
  const auto ending = [&name] { return name.extension().string().erase(0, 1); };
  for (const char* compression : {"zst", "gz", "bz2", "xz"}) {
    if (ending() != compression) continue;
    name.replace_extension();
    return {ending(), compression};
  }
  return {ending(), ""};
}

bool names_foreign_format(std::string_view ending) {
  constexpr std::string_view kEndings =
      "zip 7z tar tgz rar lz4 lzma br zstd xls xlsx ods pdf docx xml binpack plain nnue h5 hdf5 npz mat pt "
      "pth onnx gguf "
      "pkl pickle joblib arrow feather orc avro tfrecord tfrecords sqlite sqlite3 duckdb cbh cbv si4 si5";
  return find_name(split_words(kEndings), ending).has_value();
}

bool names_format(std::string_view ending) {
  return names_foreign_format(ending) ||
         find_name(split_words("pgn csv jsonl npy tsv parquet epd vf viri safetensors html png svg"), ending);
}

}  // namespace plypipe::inline io
