#pragma once

#include "cli/command.hpp"
#include "select/filter.hpp"

namespace plypipe::cli {

void add_sorting_memory(Command& command, std::size_t& mib);  // --memory

void add_filter_options(Command& command, select::Filter& filter);

// After parsing: throws UsageError for options that would have no effect, or contradict each other.
void finish_filter_options(Command& command, select::Filter& filter, const std::string& output);

}  // namespace plypipe::cli
