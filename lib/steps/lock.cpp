#include "steps/lock.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <filesystem>
#include <thread>

#include "base/error.hpp"

namespace plypipe::steps {
namespace {

// The keeper of a run that has just ended may need a moment to notice.
bool lock_alone(int file) {
  for (int tries = 0; tries < 200; ++tries) {
    if (flock(file, LOCK_EX | LOCK_NB) == 0) return true;
    if (errno != EWOULDBLOCK) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

// Whoever reads the owner's output waits for every copy of its pipes to close, so the keeper has none.
[[noreturn]] void keep_until_exit(int file, int process) {
  dup2(process, 0);
  dup2(file, 1);
  closefrom(2);
  pollfd ended{.fd = 0, .events = POLLIN};
  while (poll(&ended, 1, -1) < 0 && errno == EINTR) {
  }
  _exit(0);
}

}  // namespace

void lock_folder(const std::string& folder, pid_t owner) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw Error(folder, "cannot create: " + error.message());
  const std::string path = folder + "/.lock";
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0) throw_errno(path, "create");
  if (!lock_alone(file) || flock(file, LOCK_SH | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) throw_errno(path, "lock");
    throw Error("another run is at work in " + folder);
  }
  const int process = static_cast<int>(syscall(SYS_pidfd_open, owner, 0));
  const pid_t keeper = process < 0 ? -1 : fork();
  if (keeper < 0) throw_errno(path, "keep the lock");
  if (keeper == 0) keep_until_exit(file, process);
}

}  // namespace plypipe::steps
