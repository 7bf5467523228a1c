#include "base/log.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace plypipe::inline base {
namespace {

constexpr std::string_view kClearLine = "\r\033[K";

// Not fmt::print, which throws when stderr is closed or full.
void put(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

Log::Log(std::string tool, bool quiet)
    : tool_(std::move(tool)), quiet_(quiet), terminal_(isatty(STDERR_FILENO) == 1) {}

void Log::note(std::string_view message) const {
  if (!quiet_) error(message);
}

void Log::error(std::string_view message) const {
  put(fmt::format("{}{}: {}\n", shows_status() ? kClearLine : "", tool_, message));
}

void Log::status(std::string_view text) const {
  if (!shows_status()) return;
  put(text.empty() ? std::string(kClearLine) : fmt::format("{}{}: {}", kClearLine, tool_, text));
}

Progress::Progress(const Log& log, std::string unit) : log_(log), unit_(std::move(unit)) {}

Progress::~Progress() {
  if (drawn_ != start_) log_.status({});
}

void Progress::update(std::uint64_t count, std::optional<double> share_done, std::string_view detail) {
  if (!log_.shows_status()) return;
  const auto now = Clock::now();
  if (now - drawn_ < std::chrono::milliseconds(250)) return;
  drawn_ = now;
  const double seconds = std::chrono::duration<double>(now - start_).count();
  log_.status(fmt::format("{} {}", progress_line(count, unit_, seconds, share_done), detail));
}

std::string progress_line(std::uint64_t count, std::string_view unit, double seconds,
                          std::optional<double> share_done) {
  const double rate = static_cast<double>(count) / seconds;
  std::string line = fmt::format("{} {}, {:.{}f}/s", count, unit, rate, rate < 100 ? 1 : 0);
  if (!share_done || *share_done <= 0) return line;

  constexpr int kBarWidth = 12;
  const double share = std::min(*share_done, 1.0);
  const std::string bar(static_cast<std::size_t>(share * kBarWidth), '#');
  const auto left = static_cast<std::uint64_t>(seconds * (1 - share) / share);
  return fmt::format("[{:<{}}] {}, {}:{:02} left", bar, kBarWidth, line, left / 60, left % 60);
}

}  // namespace plypipe::inline base
