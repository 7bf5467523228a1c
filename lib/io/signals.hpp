#pragma once

#include <array>
#include <csignal>

namespace plypipe::inline io {

inline constexpr std::array kStopSignals{SIGINT, SIGTERM, SIGHUP};

// Has SIGINT, SIGTERM and SIGHUP remove a half-written file before they end the program. A signal that
// is ignored or has a handler already is left alone. The text must live until keep_if_interrupted.
void remove_if_interrupted(const char* path);
void keep_if_interrupted(const char* path);

// While one exists, a SIGINT, SIGTERM or SIGHUP is only noted, so that work can be saved; its
// destructor then lets the signal end the program. A signal that is ignored stays so, as under nohup.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  static bool arrived();

 private:
  std::array<struct sigaction, kStopSignals.size()> former_{};
};

}  // namespace plypipe::inline io
