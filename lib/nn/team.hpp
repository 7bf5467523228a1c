#pragma once

#include <memory>

namespace plypipe {

// Threads that wait between jobs, for work that forks and joins a thousand times a second.
class Team {
 public:
  explicit Team(unsigned size);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  unsigned size() const { return size_; }

  // Calls job(thread) on every thread, the caller's being 0, and waits for all. Rethrows what one threw.
  template <class Job>
  void run(const Job& job) {
    run_erased(&job, [](const void* erased, unsigned thread) { (*static_cast<const Job*>(erased))(thread); });
  }

 private:
  struct State;
  using Call = void (*)(const void*, unsigned);

  void run_erased(const void* job, Call call);

  unsigned size_;
  std::unique_ptr<State> state_;
};

}  // namespace plypipe
