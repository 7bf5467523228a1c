#include "cli/engine_options.hpp"

#include <cmath>

#include "base/text.hpp"

namespace plypipe {

void add_engine(Command& command, EngineSetup& engine) {
  command.text("engine", "CMD", engine.command, "a UCI engine, with any arguments");
  add_uci_options(command, "", engine.options);
  const auto read = [&engine](std::string_view text) {
    engine.timeout = std::chrono::milliseconds(std::llround(1000 * number_in_range(text, 0.01, 1e6)));
  };
  command.custom("timeout", "SECONDS", read, "an engine that takes longer to answer has hung (default: 60)");
}

void add_retries(Command& command, int& retries) {
  command.number("retries", "N", retries, 0, 100, "times to start a game again when an engine fails");
}

void add_uci_options(Command& command, const std::string& prefix, std::vector<OptionSetting>& options) {
  const auto read = [&options](std::string_view text) {
    const std::size_t equals = text.find('=');
    const std::string_view name = trim(text.substr(0, equals));
    if (name.empty()) throw UsageError(excerpt(text) + " is not of the form NAME=VALUE");
    const std::string_view value = equals == std::string_view::npos ? "" : trim(text.substr(equals + 1));
    options.push_back({std::string(name), std::string(value)});
  };
  command.repeated(prefix + "option", "NAME=VALUE", read, "set a UCI option; may be repeated");
}

void add_search_limits(Command& command, const std::string& prefix, SearchLimits& limits) {
  command.number(prefix + "nodes", "N", limits.nodes, 1, 1'000'000'000'000,
                 prefix.empty() ? "nodes a move (1000 if no limit is given)" : "nodes a move");
  command.number(prefix + "depth", "PLIES", limits.depth, 1, 1000, "search depth");
  const auto read = [&limits](std::string_view text) {
    limits.move_time = std::chrono::milliseconds(number_in_range(text, 1, 1'000'000'000));
  };
  command.custom(prefix + "movetime", "MS", read, "milliseconds a move");
}

}  // namespace plypipe
