#pragma once

#include "cli/command.hpp"
#include "match/match_settings.hpp"

namespace plypipe {

// The options that describe a match.
class MatchOptions {
 public:
  explicit MatchOptions(Command& command);
  MatchOptions(const MatchOptions&) = delete;
  MatchOptions& operator=(const MatchOptions&) = delete;

  // After parsing. The opponent takes from the engine what was not said of it. Throws UsageError.
  MatchSettings settings() const;

 private:
  PlayerSettings opponent(const PlayerSettings& engine) const;

  const Command& command_;
  MatchSettings given_;
  bool unpaired_ = false;
};

}  // namespace plypipe
