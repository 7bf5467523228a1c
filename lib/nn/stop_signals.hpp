#pragma once

#include <array>
#include <csignal>

namespace plypipe {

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
  static constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP};
  std::array<struct sigaction, kSignals.size()> former_{};
};

}  // namespace plypipe
