#pragma once

#include "io/command.hpp"

namespace plypipe::uci {

inline std::vector<std::string> locate_engine(const std::string& command) {
  return locate_command(command, "engine");
}

inline std::uint64_t hash_engine_files(const std::string& command) {
  return hash_command_files(locate_command(command, "engine"));
}

}  // namespace plypipe::uci
