#pragma once

#include <sys/types.h>

#include <array>
#include <csignal>
#include <optional>
#include <string>
#include <vector>

namespace plypipe::inline io {

// Starts a program, found on PATH unless its name has a slash, with these descriptors as its stdin, stdout
// and stderr. It joins the process group `group` if one is given; 0 is a new one. Throws Error.
pid_t spawn(const std::vector<std::string>& words, std::array<int, 3> streams,
            std::optional<pid_t> group = {});

int wait_for(pid_t process);  // Returns its status, as waitpid gives it.

inline constexpr std::array kStopSignals{SIGINT, SIGTERM, SIGHUP};

// Has SIGINT, SIGTERM and SIGHUP remove a half-written file before they end the program. A signal that
// is ignored or has a handler already is left alone. The text must live until keep_if_interrupted.
void remove_if_interrupted(const char* path);
void keep_if_interrupted(const char* path);

// Has those signals end a child too, if stdout has lost its reader, so that it is not left an orphan. 0 for
// none.
void reap_if_interrupted(pid_t child);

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
