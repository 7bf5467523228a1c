#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace plypipe::inline io {

// Where a chain of symbolic links ends, whether or not a file is there.
std::string link_target(const std::string& path);

// The open descriptor that a path such as /dev/stderr or /dev/fd/3 stands for, through any links.
std::optional<int> descriptor_named(const std::string& path);

bool is_stdout(const std::string& output);  // As "", "-" and /dev/stdout are.

// Equal for all spellings of one file, also if it has yet to be made. Empty for a terminal, /dev/null and
// their like, which any number of writers may share.
std::string file_identity(const std::string& path);

// What a file's name promises: "a.pgn.zst" has the format "pgn" and the compression "zst". In lower case.
struct NameEndings {
  std::string format, compression;
};
NameEndings endings_of(const std::string& path);

bool names_foreign_format(std::string_view ending);  // One that no tool writes.
bool names_format(std::string_view ending);          // That, or one that only some do.

}  // namespace plypipe::inline io
