#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <set>
#include <thread>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/log.hpp"
#include "base/parallel.hpp"
#include "base/pen.hpp"
#include "base/random.hpp"
#include "base/text.hpp"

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

TEST_CASE("a task is done once, inside a map or outside, and passes on its failure") {
  const auto use_tasks = [] {
    std::array<Task, 20> tasks;
    std::array<int, 20> runs{};
    for (std::size_t i = 0; i < tasks.size(); ++i) tasks[i].start([&runs, i] { ++runs[i]; });
    for (Task& task : tasks) task.wait();
    CHECK(std::ranges::count(runs, 1) == 20);
    tasks[0].start([] { throw Error("task"); });
    CHECK_THROWS_WITH(tasks[0].wait(), "task");
  };
  use_tasks();
  for (const unsigned threads : {1, 2, 7}) with_helpers(threads, use_tasks);
}

TEST_CASE("a pen writes numbers as the library does") {
  for (const std::int64_t number : {0, 7, -10, 99, 100, 9999, -10'000, 100'007, 1'234'567'890}) {
    std::string text = "x";
    Pen(text, 20).signed_number(number);
    CHECK(text == "x" + std::to_string(number));
  }
  std::string padded;
  Pen(padded, 4).number(5, 2);
  CHECK(padded == "05");
}

TEST_CASE("a number must be the whole text, and fit") {
  CHECK(parse_number<int>("+12") == 12);
  CHECK(parse_number<double>("1e3") == 1000);
  for (const char* text : {"", "+", "-1", "+-1", "1 ", "1x", "4294967296"})
    CHECK_FALSE(parse_number<unsigned>(text));
}

TEST_CASE("an excerpt is short, hides control characters and splits no character") {
  CHECK(excerpt("a\033[2J") == "'a?[2J'");
  CHECK(excerpt(std::string(89, 'x') + "é") == "'" + std::string(89, 'x') + "...'");
}

TEST_CASE("progress shows the time left only when the end is known") {
  CHECK(progress_line(5000, "games", 10, std::nullopt) == "5000 games, 500/s");
  CHECK(progress_line(90, "games", 30, 0.25) == "[###         ] 90 games, 3.0/s, 1:30 left");
}

}  // namespace

TEST_CASE("a key set agrees with std::set as it grows, on zero too") {
  KeySet keys;
  std::set<std::uint64_t> expected;
  Random random(Seed{1});
  for (int i = 0; i < 20'000; ++i) {
    const std::uint64_t key = random.below(i / 2 + 1) << 40;
    REQUIRE(keys.insert(key) == expected.insert(key).second);
  }
}

}  // namespace plypipe::inline base
