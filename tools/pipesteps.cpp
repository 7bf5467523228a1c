#include <fmt/format.h>

#include <filesystem>

#include "cli/command.hpp"
#include "io/input.hpp"
#include "steps/ledger.hpp"
#include "steps/lock.hpp"
#include "steps/variables.hpp"

namespace plypipe::cli {
namespace {

constexpr ToolInfo kTool{
    .name = "pipesteps",
    .operands = "[MAKEFILE...]",
    .summary = "For common.mk: lock a pipeline's OUT, and name the steps that are outdated.",
    .example = "echo @end | pipesteps --out runs/knn --dry-run",
};

constexpr int kDryRunFailed = 3;

int run(Command& command) {
  std::vector<std::string> makefiles, given;
  std::string out = ".", pipelines = "pipelines";
  std::optional<pid_t> owner;
  bool dry_run = false;
  command.files(makefiles);
  command.text("out", "DIR", out, "the pipeline's OUT");
  command.text("pipelines", "DIR", pipelines, "the folder of common.mk");
  command.number("lock", "PID", owner, 1, INT32_MAX, "lock OUT until this process ends");
  command.repeated(
      "given", "NAME", [&](auto name) { given.emplace_back(name); }, "warn if this variable is misspelt");
  command.flag("dry-run", dry_run, "write nothing in OUT");
  command.parse();
  command.refuse_both("lock", "dry-run");

  const auto read = [&](const std::string& path) { return open_input(path, command.log()).read_to_end(); };
  const auto steps = steps::parse_dry_run(read("-"));
  std::vector<std::string> texts;
  texts.reserve(makefiles.size());
  for (const std::string& path : makefiles) texts.push_back(read(path));
  for (const auto& [name, ours] : steps::misspelt_variables(given, texts))
    command.log().note(fmt::format("{} is not one of our variables; did you mean {}?", name, ours));
  if (!steps) return kDryRunFailed;

  if (owner) steps::lock_folder(out, *owner);
  steps::Ledger ledger(out, pipelines);
  std::string names;
  for (const std::string& name : ledger.outdated(*steps)) names += name + '\n';
  if (!dry_run) {
    ledger.save();
    for (const steps::Step& step : *steps)
      if (step.target.starts_with(out + '/'))
        std::filesystem::create_directories(std::filesystem::path(step.target).parent_path());
  }
  write_file("-", names);
  return 0;
}

}  // namespace
}  // namespace plypipe::cli

int main(int argc, char** argv) {
  return plypipe::cli::run_tool(plypipe::cli::kTool, argc, argv, plypipe::cli::run);
}
