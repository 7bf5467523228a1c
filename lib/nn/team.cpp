#include "nn/team.hpp"

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace plypipe {
namespace {

// The moments of rarely used weights decay into subnormal numbers, which slow many x86 CPUs a hundredfold.
class SubnormalsAsZero {
#ifdef __SSE__
 public:
  SubnormalsAsZero() { _mm_setcsr(saved_ | kFlushResults | kFlushOperands); }
  ~SubnormalsAsZero() { _mm_setcsr(saved_); }

 private:
  static constexpr unsigned kFlushResults = 0x8000, kFlushOperands = 0x40;
  unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace

struct Team::State {
  std::mutex mutex;
  std::condition_variable_any started, finished;
  std::uint64_t round = 0;
  unsigned busy = 0;
  const void* job = nullptr;
  Call call = nullptr;
  std::exception_ptr failure;
  std::vector<std::jthread> threads;  // Last, so that they end before the rest does.

  void take_turn(unsigned thread) {
    try {
      [[maybe_unused]] const SubnormalsAsZero guard;
      call(job, thread);
    } catch (...) {
      const std::lock_guard lock(mutex);
      failure = std::current_exception();
    }
  }

  void serve(const std::stop_token& stop, unsigned thread) {
    std::unique_lock lock(mutex);
    for (std::uint64_t done = 0; started.wait(lock, stop, [&] { return round > done; }); ++done) {
      lock.unlock();
      take_turn(thread);
      lock.lock();
      if (--busy == 0) finished.notify_one();
    }
  }
};

Team::Team(unsigned size) : size_(size), state_(std::make_unique<State>()) {
  for (unsigned thread = 1; thread < size; ++thread)
    state_->threads.emplace_back(
        [state = state_.get(), thread](const std::stop_token& stop) { state->serve(stop, thread); });
}

Team::~Team() = default;

void Team::run_erased(const void* job, Call call) {
  State& state = *state_;
  std::unique_lock lock(state.mutex);
  state.job = job;
  state.call = call;
  state.busy = size_ - 1;
  ++state.round;
  lock.unlock();
  state.started.notify_all();

  state.take_turn(0);
  lock.lock();
  state.finished.wait(lock, [&] { return state.busy == 0; });
  if (state.failure) std::rethrow_exception(std::exchange(state.failure, nullptr));
}

}  // namespace plypipe
