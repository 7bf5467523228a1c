#include "base/log.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

namespace plypipe {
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

}  // namespace plypipe
