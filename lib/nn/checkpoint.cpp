#include "nn/checkpoint.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <limits>

#include "base/error.hpp"
#include "io/model_kind.hpp"

namespace plypipe {
namespace {

constexpr ModelKind kKind{"checkpoint", 1, "an interrupted trainer"};
constexpr std::string_view kRunPrefix = "run.";

std::string value_in(const Metadata& all, const std::string& key) {
  const auto found = all.find(key);
  return found == all.end() ? "none" : found->second;
}

void load_moment(const Safetensors& file, std::string_view name, Floats& moment) {
  const std::vector<float> stored = file.floats(name, {moment.size()});
  moment.assign(stored.begin(), stored.end());
}

}  // namespace

// A device such as /dev/null does not count, and above all must not be removed.
bool Checkpoint::exists() const {
  struct stat status{};
  return stat(path_.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

void Checkpoint::remove() const {
  if (exists()) unlink(path_.c_str());
}

void Checkpoint::save(const Parameters& parameters, const AdamWState& adamw,
                      const TrainHistory& history) const {
  SafetensorsWriter file({{"kind", std::string(kKind.name)},
                          {"version", std::to_string(kKind.version)},
                          {"step", std::to_string(adamw.steps)},
                          {"seconds", fmt::format("{}", history.seconds)},
                          {"samples", fmt::format("{}", history.samples)},
                          {"recent_samples", fmt::format("{}", history.since_report.samples)},
                          {"recent_loss", fmt::format("{}", history.since_report.loss)},
                          {"log", history.log}});
  for (const auto& [key, value] : identity_) file.set(std::string(kRunPrefix) + key, value);
  parameters.store(file);
  file.add("adamw.mean", {adamw.mean.size()}, adamw.mean);
  file.add("adamw.variance", {adamw.variance.size()}, adamw.variance);
  file.write(path_);
}

void Checkpoint::load(Parameters& parameters, AdamWState& adamw, TrainHistory& history) const {
  const Safetensors file = Safetensors::open(path_);
  require_kind(file, kKind);
  require_same_run(file);
  parameters.load(file);
  adamw.steps = file.integer("step", 0, std::numeric_limits<std::int64_t>::max());
  load_moment(file, "adamw.mean", adamw.mean);
  load_moment(file, "adamw.variance", adamw.variance);
  history = {.seconds = file.real("seconds"),
             .samples = file.real("samples"),
             .since_report = {.samples = file.real("recent_samples"), .loss = file.real("recent_loss")},
             .log = file.text("log")};
}

void Checkpoint::require_same_run(const Safetensors& file) const {
  Metadata stored;
  for (const auto& [key, value] : file.metadata())
    if (key.starts_with(kRunPrefix)) stored.emplace(key.substr(kRunPrefix.size()), value);
  if (stored == identity_) return;

  Metadata both = stored;
  both.insert(identity_.begin(), identity_.end());
  std::string differences;
  for (const auto& entry : both) {
    const std::string then = value_in(stored, entry.first), now = value_in(identity_, entry.first);
    if (then != now)
      differences +=
          fmt::format("{}{} was {} and is {}", differences.empty() ? "" : "; ", entry.first, then, now);
  }
  throw Error(path_, fmt::format("is of another run ({}); repeat that run, or remove the file", differences));
}

}  // namespace plypipe
