#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace plypipe::inline io {

// Splits at white space, honouring quotes and backslashes as a shell does, but expands nothing.
// Throws UsageError for an open quote.
std::vector<std::string> split_command(std::string_view command);

// The words of a command, with the first made a path. A bare name is looked for on PATH, then
// in the folders where Debian and Homebrew put engines, then beside this program. Throws Error,
// which calls the program a `kind`, such as "engine".
std::vector<std::string> locate_command(const std::string& command, std::string_view kind);

// A hash of the program and of each argument that names a file, such as a model.
std::uint64_t hash_command_files(const std::vector<std::string>& words);

}  // namespace plypipe::inline io
