#pragma once

#include "cli/command.hpp"
#include "games/filter.hpp"

namespace plypipe::cli {

void add_filter_options(Command& command, Filter& filter);

// After parsing: throws UsageError for options that would have no effect.
void check_filter_options(const Command& command);

}  // namespace plypipe::cli
