#pragma once

#include <string>
#include <vector>

namespace plypipe::report {

// Files of games that a report counts together.
struct Dataset {
  std::string name;
  std::string folder;              // The name without punctuation that paths or make would read as syntax.
  std::vector<std::string> files;  // Or, if all datasets together have a hundred files, their patterns.
};

// Each word is FILES or NAME=FILES, where FILES may be a pattern. Throws Error.
std::vector<Dataset> group_files(const std::vector<std::string>& words);

}  // namespace plypipe::report
