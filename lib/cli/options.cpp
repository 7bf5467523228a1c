#include "cli/options.hpp"

#include <limits>

#include "base/parallel.hpp"
#include "base/text.hpp"

namespace plypipe::cli {
namespace {

constexpr std::uint64_t kLargest = std::numeric_limits<std::uint64_t>::max();

void add_core_count(Command& command, std::string_view name, unsigned& count, const std::string& help) {
  count = usable_cores();
  command.custom(
      name, "N", [&count](auto text) { count = number_in_range(text, 1U, 1024U); },
      help + " (default: the usable cores)");
}

}  // namespace

void add_output(Command& command, std::string& path) {
  command.text("output,o", "FILE", path,
               "write to FILE, which appears only when whole; a name ending in .zst is compressed");
}

void add_threads(Command& command, unsigned& threads) {
  add_core_count(command, "threads", threads, "threads to work with");
}

void add_jobs(Command& command, unsigned& jobs) {
  add_core_count(command, "jobs", jobs, "games to work on at once");
}

void add_seed(Command& command, Seed& seed) {
  command.custom(
      "seed", "N", [&seed](auto text) { seed = Seed{number_in_range<std::uint64_t>(text, 0, kLargest)}; },
      "seed of all that is random (default: " + std::to_string(static_cast<std::uint64_t>(seed)) + ")");
}

void add_shard(Command& command, Shard& shard) {
  const auto read = [&shard](std::string_view text) {
    const auto parts = split(text, '/');
    if (parts.size() != 2) throw UsageError(excerpt(text) + " is not of the form I/N");
    shard.count = number_in_range<std::uint64_t>(parts[1], 1, 1'000'000'000);
    shard.number = number_in_range<std::uint64_t>(parts[0], 1, shard.count);
  };
  command.custom("shard", "I/N", read, "only part I of N, with I from 1");
}

void add_resume(Command& command, Resume& resume) {
  command.repeated(
      "resume", "", [&resume](auto) { resume = std::max(resume, Resume::Yes); },
      "go on from where an interrupted run stopped");
  command.repeated(
      "resume-if-same", "", [&resume](auto) { resume = Resume::IfSame; },
      "the same, but start afresh if the settings or the data have changed");
}

void add_game_format(Command& command, GameFormat& format) {
  command.choice("to", format,
                 {{"jsonl", GameFormat::Jsonl}, {"pgn", GameFormat::Pgn}, {"csv", GameFormat::Csv}},
                 "format of the games written");
}

void add_game_input(Command& command, InputOptions& input) {
  command.files(input.paths);
  command.flag("strict", input.strict, "stop at the first bad game, with exit status 1");
  command.text("rejects", "FILE", input.rejects_path, "keep the text of skipped games in FILE");
  command.flag("allow-truncated", input.allow_truncated, "accept a compressed stream that is cut off");
}

Range parse_range(std::string_view text, Range limits) {
  const auto ends = split(text, ':');
  if (ends.size() != 2) throw UsageError(excerpt(text) + " is not of the form LO:HI");
  Range range = limits;
  if (!ends[0].empty()) range.least = number_in_range(ends[0], limits.least, limits.most);
  if (!ends[1].empty()) range.most = number_in_range(ends[1], range.least, limits.most);
  return range;
}

std::pair<std::string_view, std::string_view> parse_assignment(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || trim(text.substr(0, equals)).empty())
    throw UsageError(excerpt(text) + " is not of the form NAME=VALUE");
  return {trim(text.substr(0, equals)), trim(text.substr(equals + 1))};
}

}  // namespace plypipe::cli
