#pragma once

#include <sys/types.h>

#include <chrono>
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

 private:
  void start(const std::vector<std::string>& words);
  void end();
  [[noreturn]] void throw_gone();

  pid_t guard_ = -1, child_ = -1;  // The guard leads the process group of both.
  int lifeline_ = -1, to_child_ = -1, from_child_ = -1;
  std::string received_;
  std::size_t used_ = 0;
};

}  // namespace plypipe::uci
