#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace plypipe {

// An option as an engine lists it in answer to `uci`.
struct ListedOption {
  std::string name, type, default_value;
  std::optional<std::int64_t> least, most;
  std::vector<std::string> choices;

  // The value as the engine wants it spelled. Throws UsageError with the cause if it does not fit:
  // the engine itself would ignore it in silence.
  std::string checked(std::string_view value) const;
};

// Nothing unless the line is "option name ... type ...".
std::optional<ListedOption> parse_listed_option(std::string_view line);

}  // namespace plypipe
