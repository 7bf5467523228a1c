#include "sets/plan.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/text.hpp"
#include "io/child_process.hpp"
#include "io/command.hpp"
#include "sets/contents.hpp"

namespace plypipe::sets {
namespace {

std::vector<std::string> selfplay_command(const Manifest& plan, const std::vector<std::string>& more) {
  std::vector<std::string> words{"selfplay"};
  words.insert(words.end(), plan.arguments.begin(), plan.arguments.end());
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

std::vector<std::string> settings_here(const Manifest& plan) try {
  ChildProcess selfplay(selfplay_command(plan, {"--show-settings", "--quiet"}));
  selfplay.finish(Deadline::max());
  const std::vector<std::string_view> lines = split(selfplay.unread_output(), '\n');
  return {lines.begin(), lines.end() - 1};
} catch (const ChildFailure& failure) {
  throw Error("selfplay", failure.what());
}

std::string checksum_of_engine(const std::string& command) try {
  return sha256_of(locate_command(command, "engine").front());
} catch (const Error&) {
  return "";  // It is built in, for selfplay has accepted it.
}

}  // namespace

Manifest plan_set(const Order& order, const std::string& seed) {
  Manifest plan{
      .seed = seed,
      .shards = order.shards,
      .engine = order.engine,
      .directory = std::filesystem::current_path(),
      .arguments = {"--engine", order.engine, "--games", std::to_string(order.games), "--seed", seed}};
  plan.arguments.insert(plan.arguments.end(), order.options.begin(), order.options.end());
  plan.settings = settings_here(plan);
  plan.engine_sha256 = checksum_of_engine(order.engine);
  return plan;
}

std::vector<std::string> settings_unmet(const Manifest& plan, const std::vector<std::string>& actual) {
  std::vector<std::string> unmet = plan.settings;
  std::erase_if(unmet, [&](const std::string& line) {
    return std::ranges::count(actual, line) > 0 || (plan.finished() && line.starts_with("version="));
  });
  return unmet;
}

void play_shard(const Manifest& plan, unsigned shard, bool check_settings,
                const std::vector<std::string>& options) {
  std::error_code may_be_absent;
  std::filesystem::current_path(plan.directory, may_be_absent);
  if (check_settings) {
    if (const auto unmet = settings_unmet(plan, settings_here(plan)); !unmet.empty()) {
      std::array<char, 256> host{};
      gethostname(host.data(), host.size() - 1);
      throw Error(
          fmt::format("{} has another engine, book or plypipe than the manifest, which has {}; "
                      "CHECK_WORKERS=no allows it",
                      host.data(), join(unmet, ", ")));
    }
  }
  std::vector<std::string> words = selfplay_command(plan, options);
  words.insert(words.end(), {"--resume", "--shard", fmt::format("{}/{}", shard, plan.shards)});
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  execvp(arguments[0], arguments.data());
  throw_errno("selfplay", "start");
}

}  // namespace plypipe::sets
