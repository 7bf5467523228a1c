#pragma once

#include <span>
#include <string>

#include "formats/reader.hpp"

namespace plypipe::census {

// The table of `gamestats --likeness`. For each label the input has two files: people's games, then a
// model's.
std::string likeness_table(std::span<const std::string> labels, const InputOptions& input, const Log& log);

}  // namespace plypipe::census
