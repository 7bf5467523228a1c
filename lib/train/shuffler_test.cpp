#include "train/shuffler.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

#include "train/optimiser.hpp"

namespace plypipe::train {
namespace {

constexpr std::uint32_t kRecords = 20'000;

// Each record is its number, then padding of a size that depends on it. About 1.3 MB in all.
void fill(Spool& spool) {
  for (std::uint32_t i = 0; i < kRecords; ++i) spool.add(std::string(bytes_of(i)).append(i % 120, '.'));
  spool.flush();
}

std::vector<std::uint32_t> numbers(Shuffler& shuffler, std::uint64_t first, std::size_t count) {
  std::vector<std::uint32_t> all;
  while (all.size() < count)
    for (const auto record :
         shuffler.read(first + all.size(), std::min<std::size_t>(777, count - all.size()))) {
      all.push_back(load<std::uint32_t>(&record.front()));
      REQUIRE(record.size() == 4 + all.back() % 120);
    }
  return all;
}

TEST_CASE("each epoch has every record once, in a new order that can be entered anywhere") {
  Spool spool;
  fill(spool);
  std::vector<std::uint32_t> each(kRecords);
  std::iota(each.begin(), each.end(), 0);
  for (const std::size_t memory : {1, 300'000, 10'000'000}) {
    CAPTURE(memory);
    Shuffler shuffler(spool, memory, Seed{1}), latecomer(spool, memory, Seed{1});
    auto order = numbers(shuffler, 0, 2 * kRecords);
    const auto middle = order.begin() + kRecords;
    CHECK(std::equal(middle - 5, middle + 9000, numbers(latecomer, kRecords - 5, 9005).begin()));
    CHECK(!std::equal(order.begin(), middle, middle));
    std::sort(order.begin(), middle);
    std::sort(middle, order.end());
    CHECK(std::equal(each.begin(), each.end(), order.begin()));
    CHECK(std::equal(each.begin(), each.end(), middle));
  }
}

TEST_CASE("a batch draws on the whole of an input that is larger than memory") {
  Spool spool;
  fill(spool);
  Shuffler shuffler(spool, 500'000, Seed{1});
  const auto batch = numbers(shuffler, 0, 100);
  const auto [least, most] = std::minmax_element(batch.begin(), batch.end());
  CHECK(*most - *least > kRecords * 0.7);
}

TEST_CASE("threads get equal bytes of a batch") {
  const std::vector<std::string_view> batch{"a", "bb", "ccc", "dddddd"};
  BatchDivider divider(2);
  const auto& shares = divider.divide(batch);
  CHECK(std::vector(shares[0].begin(), shares[0].end()) == std::vector<std::string_view>{"dddddd"});
  CHECK(shares[1].size() == 3);
}

}  // namespace
}  // namespace plypipe::train
