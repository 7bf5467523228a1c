#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace plypipe::steps {

// A target of a pipeline, with all that decides its contents.
struct Step {
  std::string target;
  std::string recipe;               // Its prerequisites and its commands, with every variable expanded.
  std::vector<std::string> inputs;  // The prerequisites that come from outside the pipeline.
  bool runs_always = false;
};

// Reads what `make -nB` prints under common.mk, which puts two lines before each command:
//     @step TARGET PREREQUISITE...
//     @inputs FILE...
// Gives nothing unless the last line is "@end".
std::optional<std::vector<Step>> parse_dry_run(std::string_view text);

// Puts `name` for the folder in each path that begins with it, so that its spelling does not matter.
std::string with_folder_named(std::string_view text, std::string_view folder, std::string_view name);

}  // namespace plypipe::steps
