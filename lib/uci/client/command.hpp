#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace plypipe::uci {

// Splits at white space, honouring quotes and backslashes as a shell does, but expands nothing.
// Throws UsageError for an open quote.
std::vector<std::string> split_command(std::string_view command);

// The words of an engine's command, with the first made a path. A bare name is looked for on PATH, then
// in the folders where Debian and Homebrew put engines, then beside this program. Throws Error.
std::vector<std::string> locate_engine(const std::string& command);

// A hash of the program and of each argument that names a file, such as a model.
std::uint64_t hash_engine_files(const std::string& command);

}  // namespace plypipe::uci
