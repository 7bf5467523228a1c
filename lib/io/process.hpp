#pragma once

#include <sys/types.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace plypipe::inline io {

// Starts a program, found on PATH unless its name has a slash, with these descriptors as its stdin, stdout
// and stderr. It joins the process group `group` if one is given; 0 is a new one. Throws Error.
pid_t spawn(const std::vector<std::string>& words, std::array<int, 3> streams,
            std::optional<pid_t> group = {});

int wait_for(pid_t process);  // Returns its status, as waitpid gives it.

}  // namespace plypipe::inline io
