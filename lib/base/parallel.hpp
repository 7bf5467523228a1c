#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace plypipe {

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

}  // namespace plypipe
