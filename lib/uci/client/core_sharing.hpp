#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>

namespace plypipe::uci {

// An engine flushes each `info` line, and waking the driver for each costs a tenth as much as a search of a
// millisecond. If the two share a core and the driver does not push in, it runs only once the engine has
// finished. So during quick searches the calling thread and its engines are tied to one core. They are let go
// several times a second, for the kernel to move them off a core that has become crowded.
//
// This only saves time: where the system refuses a step, nothing else changes.
class CoreSharing {
 public:
  using Clock = std::chrono::steady_clock;

  CoreSharing() = default;
  CoreSharing(const CoreSharing&) = delete;
  CoreSharing& operator=(const CoreSharing&) = delete;
  ~CoreSharing() { reset(); }

  // `allowed` is false if the engine has more threads, or its time counts.
  void before_search(pid_t engine, bool allowed);
  void after_search(Clock::duration elapsed) { last_search_ = elapsed; }
  // Lets the calling thread go. Due before an engine is started, which would inherit the tie.
  void reset();

 private:
  std::optional<int> engine_core_;
  Clock::duration last_search_ = Clock::duration::max();
};

}  // namespace plypipe::uci
