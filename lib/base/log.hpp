#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace plypipe::inline base {

// A tool's messages on stderr, each one whole line after the tool's name. Safe to share between threads.
class Log {
 public:
  Log(std::string tool, bool quiet);

  // A log that prints errors only.
  static Log silent() { return {"plypipe", true}; }

  void note(std::string_view message) const;   // Summaries and warnings, which --quiet hides.
  void error(std::string_view message) const;  // Always shown.

  // A line that the next message replaces. Shown only on a terminal; empty text clears it.
  void status(std::string_view text) const;
  bool shows_status() const { return terminal_ && !quiet_; }

 private:
  std::string tool_;
  bool quiet_;
  bool terminal_;
};

// A status line with a count, a rate and, where the end is known, a bar and the time left.
class Progress {
 public:
  Progress(const Log& log, std::string unit);  // The unit is a plural, such as "games".
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // Cheap enough to call for every batch: it draws a few times a second at most.
  void update(std::uint64_t count, std::optional<double> share_done, std::string_view detail = {});

 private:
  using Clock = std::chrono::steady_clock;

  const Log& log_;
  std::string unit_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_ = start_;
};

std::string progress_line(std::uint64_t count, std::string_view unit, double seconds,
                          std::optional<double> share_done);

}  // namespace plypipe::inline base
