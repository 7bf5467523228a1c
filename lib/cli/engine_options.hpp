#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "cli/command.hpp"
#include "uci/engine_client.hpp"

namespace plypipe {

// The options of tools that start engines.

inline constexpr SearchLimits kDefaultLimits{.nodes = 1000};

// --engine, --option and --timeout.
void add_engine(Command& command, EngineSetup& engine);
void add_retries(Command& command, int& retries);

// These two take a prefix for the names, such as "opponent-".
void add_uci_options(Command& command, const std::string& prefix, std::vector<OptionSetting>& options);
void add_search_limits(Command& command, const std::string& prefix, SearchLimits& limits);

}  // namespace plypipe
