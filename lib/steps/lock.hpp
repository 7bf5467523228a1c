#pragma once

#include <sys/types.h>

#include <string>

namespace plypipe::steps {

// Holds a shared lock on FOLDER/.lock until the process `owner` ends, or throws Error if anyone has a lock on
// it. The owner's commands take shared locks too, so those that outlive it still keep the next run out.
void lock_folder(const std::string& folder, pid_t owner);

}  // namespace plypipe::steps
