#include "io/signals.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

namespace plypipe::inline io {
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

std::atomic<int> noted_signal;  // Global because a signal handler can use nothing else.

}  // namespace

void remove_if_interrupted(const char* path) {
  replace_entry(nullptr, path);
  for (const int signal : kStopSignals) {
    struct sigaction current{};
    if (sigaction(signal, nullptr, &current) == 0 && current.sa_handler == SIG_DFL)
      std::signal(signal, remove_files_and_die);
  }
}

void keep_if_interrupted(const char* path) { replace_entry(path, nullptr); }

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
