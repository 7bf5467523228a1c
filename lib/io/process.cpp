#include "io/process.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>

#include "base/error.hpp"

namespace plypipe::inline io {
namespace {

// Global and of fixed size because a signal handler can use nothing else.
std::array<std::atomic<const char*>, 1024> unfinished_files;
std::atomic<pid_t> child_to_reap;

void remove_files_and_die(int signal) {
  for (const auto& entry : unfinished_files)
    if (const char* path = entry.load()) unlink(path);
  pollfd reader{.fd = STDOUT_FILENO};
  if (const pid_t child = child_to_reap; child > 0 && poll(&reader, 1, 0) == 1 && kill(child, SIGKILL) == 0)
    wait_for(child);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void handle_stop_signals() {
  for (const int signal : kStopSignals) {
    struct sigaction current{};
    if (sigaction(signal, nullptr, &current) == 0 && current.sa_handler == SIG_DFL)
      std::signal(signal, remove_files_and_die);
  }
}

void replace_entry(const char* from, const char* to) {
  for (auto& entry : unfinished_files)
    if (const char* expected = from; entry.compare_exchange_strong(expected, to)) return;
}

std::atomic<int> noted_signal;  // Global because a signal handler can use nothing else.

}  // namespace

pid_t spawn(const std::vector<std::string>& words, std::array<int, 3> streams, std::optional<pid_t> group) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i)
    if (streams[i] != i) posix_spawn_file_actions_adddup2(&actions, streams[i], i);

  sigset_t ignored_here;
  sigemptyset(&ignored_here);
  sigaddset(&ignored_here, SIGPIPE);
  sigaddset(&ignored_here, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | (group ? POSIX_SPAWN_SETPGROUP : 0));
  posix_spawnattr_setpgroup(&attributes, group.value_or(0));
  posix_spawnattr_setsigdefault(&attributes, &ignored_here);

  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (const std::string& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  pid_t process = -1;
  const int failure = posix_spawnp(&process, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failure == 0) return process;
  errno = failure;
  throw_errno(words[0], "start");
}

int wait_for(pid_t process) {
  int status = -1;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

void remove_if_interrupted(const char* path) {
  replace_entry(nullptr, path);
  handle_stop_signals();
}

void keep_if_interrupted(const char* path) { replace_entry(path, nullptr); }

void reap_if_interrupted(pid_t child) {
  child_to_reap = child;
  handle_stop_signals();
}

StopSignals::StopSignals() {
  struct sigaction note{};
  note.sa_handler = [](int signal) { noted_signal = signal; };
  note.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < kStopSignals.size(); ++i) {
    sigaction(kStopSignals[i], nullptr, &former_[i]);
    if (former_[i].sa_handler != SIG_IGN) sigaction(kStopSignals[i], &note, nullptr);
  }
}

StopSignals::~StopSignals() {
  for (std::size_t i = 0; i < kStopSignals.size(); ++i) sigaction(kStopSignals[i], &former_[i], nullptr);
  if (const int signal = noted_signal.exchange(0); signal != 0) std::raise(signal);
}

bool StopSignals::arrived() { return noted_signal != 0; }

}  // namespace plypipe::inline io
