#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "cli/command.hpp"
#include "engine/engine.hpp"
#include "match/match.hpp"

namespace plypipe::cli {

// The options of tools that start engines.

inline constexpr engine::Limits kDefaultLimits{.nodes = 1000};

// --engine, --model, --option and the next two.
void add_engine(Command& command, engine::Spec& engine);
void add_child_options(Command& command, engine::Spec& engine);  // --batch and --timeout.
// After parsing. Throws UsageError if both an engine and a model were named.
engine::Factory open_engine(const Command& command, const engine::Spec& engine);
void add_retries(Command& command, int& retries);

// These two take a prefix for the names, such as "opponent-".
void add_uci_options(Command& command, const std::string& prefix,
                     std::vector<engine::OptionSetting>& options);
void add_search_limits(Command& command, const std::string& prefix, engine::Limits& limits);

// The options that describe a match.
class MatchOptions {
 public:
  explicit MatchOptions(Command& command);
  MatchOptions(const MatchOptions&) = delete;
  MatchOptions& operator=(const MatchOptions&) = delete;

  // After parsing. The opponent takes from the engine what was not said of it. Throws UsageError.
  match::Settings settings() const;

 private:
  bool has_opponent() const { return command_.given("opponent") || command_.given("opponent-model"); }
  match::PlayerSettings opponent(const match::PlayerSettings& engine) const;

  const Command& command_;
  match::Settings given_;
  bool unpaired_ = false;
};

}  // namespace plypipe::cli
