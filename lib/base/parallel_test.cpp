#include "base/parallel.hpp"

#include <doctest/doctest.h>

#include <numeric>
#include <thread>

#include "base/error.hpp"

namespace plypipe::inline base {
namespace {

enum class Stage { None, Produce, Work, Consume };

// Maps the numbers below 200, with a failure at 100 in the given stage.
void run(unsigned threads, Stage failing, std::size_t wanted, std::vector<int>& consumed) {
  int next = 0;
  const auto reach = [failing](Stage stage, int job) {
    if (stage == failing && job == 100) throw Error("job 100");
  };
  ordered_map<int>(
      {threads},
      [&](int& job) {
        reach(Stage::Produce, job = next++);
        return job < 200;
      },
      [&](int& job, unsigned) {
        if (job % 7 == 0) std::this_thread::yield();
        reach(Stage::Work, job);
      },
      [&](int& job) {
        reach(Stage::Consume, job);
        consumed.push_back(job);
        return consumed.size() < wanted;
      });
}

std::vector<int> numbers_below(int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

TEST_CASE("jobs are consumed in order, until the end or until told to stop") {
  for (const unsigned threads : {1, 2, 7})
    for (const int wanted : {30, 1000}) {
      std::vector<int> consumed;
      run(threads, Stage::None, wanted, consumed);
      CHECK(consumed == numbers_below(std::min(wanted, 200)));
    }
}

TEST_CASE("a failure in any stage comes after exactly the jobs before it") {
  for (const unsigned threads : {1, 2, 7})
    for (const Stage stage : {Stage::Produce, Stage::Work, Stage::Consume}) {
      std::vector<int> consumed;
      CHECK_THROWS_WITH(run(threads, stage, 1000, consumed), "job 100");
      CHECK(consumed == numbers_below(100));
    }
}

}  // namespace
}  // namespace plypipe::inline base
