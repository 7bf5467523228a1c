#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/log.hpp"

namespace plypipe {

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

}  // namespace plypipe
