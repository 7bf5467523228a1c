#pragma once

#include <sys/types.h>

#include <string_view>

#include "io/source.hpp"

namespace plypipe::inline io {

// What a tool that fails leaves at the end of its pipe. It is white space without a line end, so readers of
// JSON, PGN and tables pass over it.
inline constexpr std::string_view kFailureMark = " \t\t \t   \t \t\t\t  \t \t    \t\t \t \t\t  \t ";

// Writes the mark to a descriptor, if that is a pipe, unless it is dismissed first. A child process does
// that, so a crash or SIGKILL leaves the mark too.
class FailureGuard {
 public:
  explicit FailureGuard(int fd);
  FailureGuard(const FailureGuard&) = delete;
  FailureGuard& operator=(const FailureGuard&) = delete;
  ~FailureGuard();

  void dismiss();
  // For a stream of 16-bit ids, in which the mark would read as ids: half an id marks a failure instead.
  void mark_with_one_byte() const;

 private:
  void release();

  bool guards_stdout_ = false;
  pid_t child_ = -1;
  int lifeline_ = -1;
};

// Ends the input at the mark, with a TruncatedError.
Input watched_for_failure(Input input);

}  // namespace plypipe::inline io
