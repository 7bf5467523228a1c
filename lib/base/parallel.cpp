#include "base/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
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

struct Task::State {
  enum Stage { Waiting, Running, Done };

  std::function<void()> work;
  std::atomic<Stage> stage = Waiting;
  std::exception_ptr failure;

  bool claim() {
    Stage expected = Waiting;
    return stage.compare_exchange_strong(expected, Running);
  }

  void run_unless_taken() {
    if (!claim()) return;
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    stage = Done;
    stage.notify_all();
  }
};

namespace {

class OrderedMap;
thread_local OrderedMap* current_map = nullptr;

// Every thread produces, works and consumes in turn, so N threads keep exactly N cores busy.
class OrderedMap {
 public:
  OrderedMap(ParallelShape shape, const std::function<bool(std::size_t)>& produce,
             const std::function<void(std::size_t, unsigned)>& work,
             const std::function<bool(std::size_t)>& consume)
      : threads_(shape.threads), produce_(produce), work_(work), consume_(consume), slots_(shape.slots()) {}

  void run_thread(unsigned thread) {
    OrderedMap* const outer = std::exchange(current_map, this);
    for (Lock lock(mutex_); !stopped_ && !(exhausted_ && consumed_ == produced_);) {
      if (!tasks_.empty()) {
        run_task(lock);
      } else if (!producing_ && !exhausted_ && produced_ - consumed_ < slots_.size()) {
        run_job(lock, thread);
      } else {
        changed_.wait(lock);
      }
    }
    changed_.notify_all();
    current_map = outer;
  }

  unsigned threads() const { return threads_; }

  void post(std::shared_ptr<Task::State> task) {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
    changed_.notify_one();
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Slot {
    bool done = false;
    std::exception_ptr failure;
  };

  // Takes the step without the lock, unless an earlier one of the job has failed.
  template <class Step>
  void attempt(Lock& lock, std::size_t slot, const Step& step) {
    if (slots_[slot].failure) return;
    lock.unlock();
    try {
      step();
    } catch (...) {
      slots_[slot].failure = std::current_exception();
    }
    lock.lock();
  }

  void run_task(Lock& lock) {
    const std::shared_ptr<Task::State> task = std::move(tasks_.front());
    tasks_.pop_front();
    changed_.notify_one();  // The call that woke us may have been for a job.
    lock.unlock();
    task->run_unless_taken();
    lock.lock();
  }

  void run_job(Lock& lock, unsigned thread) {
    const std::size_t slot = produced_ % slots_.size();
    bool produced = false;
    producing_ = true;
    attempt(lock, slot, [&] { produced = produce_(slot); });
    producing_ = false;
    exhausted_ = !produced;
    if (exhausted_ && !slots_[slot].failure) return;
    ++produced_;
    changed_.notify_one();
    attempt(lock, slot, [&] { work_(slot, thread); });
    slots_[slot].done = true;
    if (!consuming_) consume_all_due(lock);
  }

  void consume_all_due(Lock& lock) {
    consuming_ = true;
    while (!stopped_ && slots_[consumed_ % slots_.size()].done) {
      const std::size_t slot = consumed_ % slots_.size();
      bool go_on = false;
      attempt(lock, slot, [&] { go_on = consume_(slot); });
      failure_ = slots_[slot].failure;
      stopped_ = !go_on;
      slots_[slot].done = false;
      ++consumed_;
      changed_.notify_one();
    }
    consuming_ = false;
  }

  unsigned threads_;
  const std::function<bool(std::size_t)>& produce_;
  const std::function<void(std::size_t, unsigned)>& work_;
  const std::function<bool(std::size_t)>& consume_;
  std::vector<Slot> slots_;

  std::mutex mutex_;  // Guards the rest, and each slot's `done`.
  std::condition_variable changed_;
  std::deque<std::shared_ptr<Task::State>> tasks_;
  std::size_t produced_ = 0, consumed_ = 0;
  bool producing_ = false, consuming_ = false, exhausted_ = false, stopped_ = false;
  std::exception_ptr failure_;
};

// Waking a thread costs as much as a small step of training, so threads that meet spin for a while first.
class Barrier {
 public:
  explicit Barrier(unsigned size) : size_(size), spins_(size <= usable_cores() ? kSpins : 0) {}

  void meet() {
    const unsigned round = round_;
    if (++arrived_ == size_) {
      arrived_ = 0;
      ++round_;
      round_.notify_all();
    }
    for (int spin = 0; spin < spins_ && round_.load(std::memory_order_relaxed) == round; ++spin) {
#ifdef __SSE__
      _mm_pause();
#endif
    }
    round_.wait(round);
  }

 private:
  static constexpr int kSpins = 4000;

  unsigned size_;
  int spins_;
  alignas(64) std::atomic<unsigned> arrived_ = 0;
  alignas(64) std::atomic<unsigned> round_ = 0;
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
  OrderedMap map(shape, produce, work, consume);
  {
    std::vector<std::jthread> others;
    for (unsigned thread = 1; thread < shape.threads; ++thread)
      others.emplace_back([&map, thread] { map.run_thread(thread); });
    map.run_thread(0);
  }
  map.rethrow_failure();
}

Task::~Task() {
  if (state_ && !state_->claim()) state_->stage.wait(State::Running);
}

unsigned Task::threads() { return current_map != nullptr ? current_map->threads() : 1; }

void Task::start(std::function<void()> work) {
  state_ = std::make_shared<State>();
  state_->work = std::move(work);
  if (threads() > 1) current_map->post(state_);
}

bool Task::done() const { return state_->stage == State::Done; }

void Task::wait() {
  state_->run_unless_taken();
  state_->stage.wait(State::Running);
  if (state_->failure) std::rethrow_exception(state_->failure);
}

void with_helpers(unsigned threads, const std::function<void()>& work) {
  const auto produce_nothing = [&work](std::size_t) {
    work();
    return false;
  };
  ordered_map_slots({threads}, produce_nothing, {}, {});
}

struct ThreadPool::State {
  explicit State(unsigned size) : barrier(size) {}

  Barrier barrier;
  const void* job = nullptr;
  Call call = nullptr;  // Null ends the threads.
  std::mutex failure_mutex;
  std::exception_ptr failure;
  std::vector<std::jthread> threads;  // Last, so that they end before the rest does.

  // False when there is no more work.
  bool take_turn(unsigned thread) {
    barrier.meet();
    if (call == nullptr) return false;
    try {
      [[maybe_unused]] const SubnormalsAsZero guard;
      call(job, thread);
    } catch (...) {
      const std::lock_guard lock(failure_mutex);
      failure = std::current_exception();
    }
    barrier.meet();
    return true;
  }
};

ThreadPool::ThreadPool(unsigned size) : size_(size), state_(std::make_unique<State>(size)) {
  for (unsigned thread = 1; thread < size; ++thread)
    state_->threads.emplace_back([state = state_.get(), thread] {
      while (state->take_turn(thread)) {
      }
    });
}

ThreadPool::~ThreadPool() {
  state_->call = nullptr;
  state_->take_turn(0);
}

void ThreadPool::meet() { state_->barrier.meet(); }

void ThreadPool::run_erased(const void* job, Call call) {
  state_->job = job;
  state_->call = call;
  state_->take_turn(0);
  if (state_->failure) std::rethrow_exception(std::exchange(state_->failure, nullptr));
}

}  // namespace plypipe::inline base
