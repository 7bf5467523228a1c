#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "engine/engine.hpp"

namespace plypipe::uci {

using Deadline = std::chrono::steady_clock::time_point;

// A program that we talk to in lines. It shares our stderr. Neither it nor anything it starts outlives
// this object, even if we are killed with SIGKILL.
class ChildProcess {
 public:
  static constexpr std::size_t kLongestLine = std::size_t{1} << 20;

  // The first word is the program's path. Throws Error.
  explicit ChildProcess(const std::vector<std::string>& words);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() { end(); }

  pid_t id() const { return child_; }

  // These throw EngineTimeout at the deadline, and EngineFailure when the program has gone.
  void write(std::string_view text, Deadline deadline);
  std::string_view read_line(Deadline deadline);  // Without its ending; valid until the next call.
  std::string unread_output();                    // For after a failure; it does not wait.

 private:
  void start(const std::vector<std::string>& words);
  void end();
  [[noreturn]] void throw_gone();

  pid_t guard_ = -1, child_ = -1;  // The guard leads the process group of both.
  int lifeline_ = -1, to_child_ = -1, from_child_ = -1;
  std::string received_;
  std::size_t used_ = 0;
};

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
