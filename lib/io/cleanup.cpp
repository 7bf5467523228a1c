#include "io/cleanup.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

namespace plypipe {
namespace {

// Global and of fixed size because a signal handler can use nothing else.
std::array<std::atomic<const char*>, 32> unfinished_files;

void remove_files_and_die(int signal) {
  for (const auto& entry : unfinished_files)
    if (const char* path = entry.load()) unlink(path);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void replace_entry(const char* from, const char* to) {
  for (auto& entry : unfinished_files)
    if (const char* expected = from; entry.compare_exchange_strong(expected, to)) return;
}

}  // namespace

void remove_if_interrupted(const char* path) {
  replace_entry(nullptr, path);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction current{};
    if (sigaction(signal, nullptr, &current) == 0 && current.sa_handler == SIG_DFL)
      std::signal(signal, remove_files_and_die);
  }
}

void keep_if_interrupted(const char* path) { replace_entry(path, nullptr); }

}  // namespace plypipe
