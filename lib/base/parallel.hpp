#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

namespace plypipe::inline base {

// The cores that this process may use, after its affinity mask and its container's CPU quota.
unsigned usable_cores();

struct ParallelShape {
  unsigned threads = 1;
  unsigned jobs_per_thread = 2;  // How far work may run ahead of the oldest unfinished job.

  std::size_t slots() const { return threads == 1 ? 1 : std::size_t{threads} * jobs_per_thread; }
};

// ordered_map for jobs that the caller keeps, numbered from 0 to shape.slots().
void ordered_map_slots(ParallelShape shape, const std::function<bool(std::size_t)>& produce,
                       const std::function<void(std::size_t, unsigned)>& work,
                       const std::function<bool(std::size_t)>& consume);

// Does `work` on several threads, while jobs are produced and consumed one at a time and in one order.
//   produce(job) fills a job, or returns false at the end. Jobs are reused, so buffers keep their room.
//   work(job, thread) is told which thread runs it, from 0, for the sake of per-thread state.
//   consume(job) returns false to stop early.
// An exception takes its job's place in the order: earlier jobs are consumed, and then it is rethrown.
template <class Job>
void ordered_map(ParallelShape shape, const std::function<bool(Job&)>& produce,
                 const std::function<void(Job&, unsigned)>& work, const std::function<bool(Job&)>& consume) {
  std::vector<Job> jobs(shape.slots());
  ordered_map_slots(
      shape, [&](std::size_t slot) { return produce(jobs[slot]); },
      [&](std::size_t slot, unsigned thread) { work(jobs[slot], thread); },
      [&](std::size_t slot) { return consume(jobs[slot]); });
}

// Work that `produce` or `consume` hands to the threads of their own map, such as a frame to compress.
// Outside a map, or if no thread has taken it by then, it is done when it is waited for.
class Task {
 public:
  Task() = default;
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  ~Task();  // Calls off the work, or waits for it if it has begun.

  static unsigned threads();  // Of the map that the caller is in; 1 outside any.

  void start(std::function<void()> work);  // After any earlier work has been waited for.
  bool done() const;
  void wait();  // Rethrows what the work threw.

  struct State;

 private:
  std::shared_ptr<State> state_;
};

// Runs `work` on one thread, while the others do its Tasks.
void with_helpers(unsigned threads, const std::function<void()>& work);

// What each thread of a map keeps for itself, made when that thread first needs it.
template <class T>
class PerThread {
 public:
  PerThread(unsigned threads, std::function<std::unique_ptr<T>()> make)
      : make_(std::move(make)), all_(threads) {}

  unsigned size() const { return static_cast<unsigned>(all_.size()); }
  T& operator[](unsigned thread) {
    if (!all_[thread]) all_[thread] = make_();
    return *all_[thread];
  }

 private:
  std::function<std::unique_ptr<T>()> make_;
  std::vector<std::unique_ptr<T>> all_;
};

// Threads that wait between jobs, for work that forks and joins a thousand times a second.
class ThreadPool {
 public:
  explicit ThreadPool(unsigned size);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  unsigned size() const { return size_; }

  // Calls job(thread) on every thread, the caller's being 0, and waits for all. Rethrows what one threw.
  template <class Job>
  void run(const Job& job) {
    run_erased(&job, [](const void* erased, unsigned thread) { (*static_cast<const Job*>(erased))(thread); });
  }

  // Within a job: returns when all threads have called it. A job that uses it must not throw.
  void meet();

 private:
  struct State;
  using Call = void (*)(const void*, unsigned);

  void run_erased(const void* job, Call call);

  unsigned size_;
  std::unique_ptr<State> state_;
};

}  // namespace plypipe::inline base
