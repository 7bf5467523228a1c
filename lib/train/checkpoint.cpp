#include "train/checkpoint.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/file.hpp"
#include "io/input.hpp"
#include "io/model_file.hpp"

namespace plypipe::train {
namespace {

constexpr std::string_view kRunPrefix = "run.";
constexpr std::string_view kUnrecorded = "unrecorded";  // Any value agrees with it.

// Supplies what the checkpoints of releases 1 and 2 leave unsaid.
Metadata upgraded(Metadata run) {
  const bool is_policy = run.contains("from-ply"), is_value = run.contains("hidden");
  run.emplace("optimiser", "adamw");
  if (is_policy || is_value) run.emplace("architecture", "1");
  if (!is_policy) return run;
  // Release 2 reckoned the time of some moves otherwise, so the same games no longer have its hash.
  if (run.emplace("roster", "everyone").second && run["architecture"] == "2") run["data_hash"] = kUnrecorded;
  run.emplace("shortlist", kUnrecorded);
  run.emplace("value_hash", kUnrecorded);
  return run;
}

std::string value_in(const Metadata& all, const std::string& key) {
  const auto found = all.find(key);
  return found == all.end() ? "none" : found->second;
}

void load_moment(const Safetensors& file, std::string_view name, nn::Floats& moment) {
  const std::vector<float> stored = file.floats(name, {moment.size()});
  moment.assign(stored.begin(), stored.end());
}

}  // namespace

void require_checkpoint_or_nothing(const std::string& path) {
  if (!is_file(path) || std::filesystem::is_empty(path)) return;
  // The header alone decides, so that a checkpoint that is cut off can still be replaced.
  Input file = open_input(path, Log::silent());
  const std::string kind = fmt::format(R"("kind":"{}")", kCheckpointKind.name);
  if (sniff_kind(file) != StreamKind::Model || file.peek(1 << 16).find(kind) == std::string_view::npos)
    throw UsageError(path,
                     "is not a checkpoint, and the run would remove it; to start from a model, use --init");
}

Metadata interrupted_run(const std::string& path, Resume resume) {
  // A device such as /dev/null does not count, and above all must not be removed.
  if (!is_file(path) || std::filesystem::is_empty(path)) return {};
  try {
    const Safetensors file = Safetensors::open(path);
    require_kind(file, kCheckpointKind);
    Metadata run;
    for (const auto& [key, value] : file.metadata())
      if (key.starts_with(kRunPrefix)) run.emplace(key.substr(kRunPrefix.size()), value);
    return upgraded(std::move(run));
  } catch (const Error& error) {
    if (resume == Resume::IfSame) return {};
    throw Error(fmt::format("{}; {}", error.what(), kHowToStartAfresh));
  }
}

void Checkpoint::remove() const {
  const Metadata stored = interrupted_run(path_, Resume::IfSame);
  if (is_file(path_) && (stored.empty() || differences_from(stored).empty())) unlink(path_.c_str());
}

void Checkpoint::save(const nn::Parameters& parameters, const AdamWState& adamw,
                      const TrainHistory& history) const {
  SafetensorsWriter file({{"kind", std::string(kCheckpointKind.name)},
                          {"version", std::to_string(kCheckpointKind.version)},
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
  if (!history.final_weights.empty()) {
    file.set("best_loss", fmt::format("{}", history.best_loss));
    if (history.steps_averaged > 0) file.set("steps_averaged", std::to_string(history.steps_averaged));
    file.add("best_weights", {history.final_weights.size()}, history.final_weights);
  }
  Output out(path_, Output::Content::Binary);
  out.write(file.bytes());
  out.finish(Output::Appears::Now);
}

bool Checkpoint::load(nn::Parameters& parameters, AdamWState& adamw, TrainHistory& history, Resume resume,
                      const Log& log) const {
  const Metadata stored = interrupted_run(path_, resume);
  if (stored.empty()) return false;
  if (const std::string differences = differences_from(stored); !differences.empty()) {
    if (resume != Resume::IfSame)
      throw Error(path_, fmt::format("is of another run ({}); {}", differences, kHowToStartAfresh));
    log.note("starting afresh, as " + differences);
    unlink(path_.c_str());
    return false;
  }
  if (value_in(stored, "data_hash") == kUnrecorded)
    log.note("the checkpoint is of release 2, and its games are taken to be these");
  const Safetensors file = Safetensors::open(path_);
  parameters.load(file);
  adamw.steps = file.integer("step", 0, std::numeric_limits<std::int64_t>::max());
  load_moment(file, "adamw.mean", adamw.mean);
  load_moment(file, "adamw.variance", adamw.variance);
  history = {.seconds = file.real("seconds"),
             .samples = file.real("samples"),
             .since_report = {.samples = file.real("recent_samples"), .loss = file.real("recent_loss")},
             .log = file.text("log")};
  if (file.has("best_weights")) {
    history.final_weights = file.floats("best_weights", {parameters.values().size()});
    history.best_loss = file.real("best_loss");
  }
  if (file.metadata().contains("steps_averaged"))
    history.steps_averaged = file.integer("steps_averaged", 1, std::numeric_limits<std::int64_t>::max());
  return true;
}

std::string Checkpoint::differences_from(const Metadata& stored) const {
  Metadata both = stored;
  both.insert(identity_.begin(), identity_.end());
  std::vector<std::string> differences;
  for (const auto& entry : both) {
    const std::string then = value_in(stored, entry.first), now = value_in(identity_, entry.first);
    if (then != now && then != kUnrecorded)
      differences.push_back(fmt::format("{} was {} and is {}", entry.first, then, now));
  }
  return join(differences, "; ");
}

}  // namespace plypipe::train
