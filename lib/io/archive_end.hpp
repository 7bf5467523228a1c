#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace plypipe::inline io {

// What the directory at the end of an archive says of the whole file. libarchive reads whatever part it can
// find.
struct ArchiveEnd {
  bool is_there = false;
  bool has_other_data = false;  // Before the archive or after it.
  std::optional<std::uint64_t> entries;
};

ArchiveEnd end_of_zip(const std::string& path);
ArchiveEnd end_of_7z(const std::string& path);

}  // namespace plypipe::inline io
