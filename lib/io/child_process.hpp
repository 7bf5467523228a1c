#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace plypipe::inline io {

using Deadline = std::chrono::steady_clock::time_point;  // Deadline::max() is none.

// A child has gone, or will not stop talking. The message says what it did, and leaves naming it to the
// caller.
class ChildFailure : public Error {
 public:
  using Error::Error;
};

class ChildTimeout : public ChildFailure {
 public:
  using ChildFailure::ChildFailure;
};

// A program that we talk to through its stdin and stdout. Whatever we wait for, we take in what it writes
// meanwhile, so a full pipe cannot lock the two. Neither it nor anything it starts outlives this object, even
// if we are killed with SIGKILL.
class ChildProcess {
 public:
  static constexpr std::size_t kLongestLine = std::size_t{1} << 20;

  // Either way the user sees what it writes there. If it is watched, we pass it on and note its last line.
  enum class Stderr : std::uint8_t { Shared, Watched };

  // The first word is the program. Throws Error.
  explicit ChildProcess(const std::vector<std::string>& words, Stderr messages = Stderr::Shared);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() { end(); }

  pid_t id() const { return child_; }

  // These throw ChildTimeout at the deadline, and ChildFailure when the program has gone. What they return is
  // valid until the next call.
  void write(std::string_view bytes, Deadline deadline);
  std::string_view read(std::size_t size, Deadline deadline);  // Exactly so many bytes.
  std::string_view read_line(Deadline deadline);               // Without its ending.
  // Closes its stdin and waits for it to exit. Any status but 0 is a ChildFailure.
  void finish(Deadline deadline);

  // For after `finish` or a failure; they do not wait.
  std::string_view unread_output();
  std::string last_message();  // The last line with text on a watched stderr, fit to print; or empty.

 private:
  void start(const std::vector<std::string>& words, Stderr messages);
  void end();
  bool take_in(int patience_ms, bool until_writable = false);
  void wait(Deadline deadline, bool until_writable = false);
  void await_output(Deadline deadline);
  void pass_on_messages();
  bool has_exited();
  [[noreturn]] void throw_gone();

  pid_t guard_ = -1, child_ = -1;  // The guard leads the process group of both.
  std::optional<int> status_;
  int lifeline_ = -1, to_child_ = -1, from_child_ = -1, messages_ = -1;  // Each is -1 once it is closed.
  std::chrono::milliseconds time_to_exit_{200};                          // Once it has closed a pipe.
  std::string received_, last_messages_;
  std::size_t used_ = 0;
};

}  // namespace plypipe::inline io
