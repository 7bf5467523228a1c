#include "nn/stop_signals.hpp"

#include <atomic>

namespace plypipe {
namespace {

std::atomic<int> noted_signal;  // Global because a signal handler can use nothing else.

}  // namespace

StopSignals::StopSignals() {
  struct sigaction note{};
  note.sa_handler = [](int signal) { noted_signal = signal; };
  note.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    sigaction(kSignals[i], nullptr, &former_[i]);
    if (former_[i].sa_handler != SIG_IGN) sigaction(kSignals[i], &note, nullptr);
  }
}

StopSignals::~StopSignals() {
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &former_[i], nullptr);
  if (const int signal = noted_signal.exchange(0); signal != 0) std::raise(signal);
}

bool StopSignals::arrived() { return noted_signal != 0; }

}  // namespace plypipe
