#include "base/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <fstream>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace plypipe::inline base {
namespace {

// Every thread produces, works and consumes in turn, so N threads keep exactly N cores busy.
class OrderedMap {
 public:
  OrderedMap(std::size_t slots, const std::function<bool(std::size_t)>& produce,
             const std::function<void(std::size_t, unsigned)>& work,
             const std::function<bool(std::size_t)>& consume)
      : produce_(produce), work_(work), consume_(consume), slots_(slots) {}

  void run_thread(unsigned thread) {
    while (const auto slot = produce_next()) {
      if (!slots_[*slot].failure) attempt(*slot, [&] { work_(*slot, thread); });
      finish(*slot);
    }
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct Slot {
    bool done = false;
    std::exception_ptr failure;
  };

  template <class Step>
  void attempt(std::size_t slot, const Step& step) {
    try {
      step();
    } catch (...) {
      slots_[slot].failure = std::current_exception();
    }
  }

  std::optional<std::size_t> produce_next() {
    const std::lock_guard producing(produce_mutex_);
    if (exhausted_) return std::nullopt;
    {
      std::unique_lock lock(mutex_);
      slot_freed_.wait(lock, [&] { return stopped_ || produced_ - consumed_ < slots_.size(); });
      if (stopped_) return std::nullopt;
    }
    const std::size_t slot = produced_ % slots_.size();
    exhausted_ = true;
    attempt(slot, [&] { exhausted_ = !produce_(slot); });
    if (exhausted_ && !slots_[slot].failure) return std::nullopt;
    ++produced_;
    return slot;
  }

  // Marks a job as done, and consumes all that are due unless another thread is doing so.
  void finish(std::size_t finished) {
    std::unique_lock lock(mutex_);
    slots_[finished].done = true;
    if (consuming_) return;
    consuming_ = true;
    while (!stopped_ && slots_[consumed_ % slots_.size()].done) {
      const std::size_t slot = consumed_ % slots_.size();
      bool go_on = false;
      lock.unlock();
      if (!slots_[slot].failure) attempt(slot, [&] { go_on = consume_(slot); });
      lock.lock();
      failure_ = slots_[slot].failure;
      stopped_ = !go_on;
      slots_[slot].done = false;
      ++consumed_;
      slot_freed_.notify_all();
    }
    consuming_ = false;
  }

  const std::function<bool(std::size_t)>& produce_;
  const std::function<void(std::size_t, unsigned)>& work_;
  const std::function<bool(std::size_t)>& consume_;
  std::vector<Slot> slots_;

  std::mutex produce_mutex_;  // Guards the next two.
  std::size_t produced_ = 0;
  bool exhausted_ = false;

  std::mutex mutex_;  // Guards the rest, and each slot's `done`.
  std::condition_variable slot_freed_;
  std::size_t consumed_ = 0;
  bool consuming_ = false;
  bool stopped_ = false;
  std::exception_ptr failure_;
};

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

unsigned usable_cores() {
  unsigned cores = std::thread::hardware_concurrency();
  if (cpu_set_t set; sched_getaffinity(0, sizeof set, &set) == 0) cores = CPU_COUNT(&set);
  std::ifstream limit("/sys/fs/cgroup/cpu.max");
  if (unsigned quota = 0, period = 0; limit >> quota >> period && period > 0)
    cores = std::min(cores, (quota + period - 1) / period);
  return std::max(cores, 1U);
}

void ordered_map_slots(ParallelShape shape, const std::function<bool(std::size_t)>& produce,
                       const std::function<void(std::size_t, unsigned)>& work,
                       const std::function<bool(std::size_t)>& consume) {
  OrderedMap map(shape.slots(), produce, work, consume);
  {
    std::vector<std::jthread> others;
    for (unsigned thread = 1; thread < shape.threads; ++thread)
      others.emplace_back([&map, thread] { map.run_thread(thread); });
    map.run_thread(0);
  }
  map.rethrow_failure();
}

struct ThreadPool::State {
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

ThreadPool::ThreadPool(unsigned size) : size_(size), state_(std::make_unique<State>()) {
  for (unsigned thread = 1; thread < size; ++thread)
    state_->threads.emplace_back(
        [state = state_.get(), thread](const std::stop_token& stop) { state->serve(stop, thread); });
}

ThreadPool::~ThreadPool() = default;

void ThreadPool::run_erased(const void* job, Call call) {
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

}  // namespace plypipe::inline base
