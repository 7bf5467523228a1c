#include "io/sorter.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "base/random.hpp"

namespace plypipe::inline io {
namespace {

using KeyedRecords = std::vector<std::pair<std::string, std::string>>;

// Keys of any length with many ties, zeros and high bytes, and a few records longer than a block.
KeyedRecords keyed_records(Random& random) {
  KeyedRecords records(600);
  for (std::size_t number = 0; auto& [key, record] : records) {
    key.assign(random.below(2) * 7, 'k');
    for (auto left = random.below(4); left > 0; --left)
      key += std::string_view("\0a\xFF", 3)[random.below(3)];
    record = std::to_string(++number).append(random.below(100) == 0 ? 70'000 : random.below(300), '.');
  }
  return records;
}

KeyedRecords drained(Sorter& sorter, std::size_t most = SIZE_MAX) {
  KeyedRecords records;
  sorter.drain([&](std::string_view key, std::string_view record) {
    records.emplace_back(key, record);
    return records.size() < most;
  });
  return records;
}

TEST_CASE("a sorter agrees with a stable sort in memory, however little it has") {
  Random random(Seed{3});
  for (const std::size_t memory : {1, 5'000, 200'000, 100'000'000}) {
    Sorter sorter(memory);
    for (const std::size_t most : {600, 7, 600}) {
      KeyedRecords records = keyed_records(random);
      for (const auto& [key, record] : records) sorter.add(key, record);
      std::ranges::stable_sort(records, {}, &KeyedRecords::value_type::first);
      records.resize(most);
      CHECK((drained(sorter, most) == records));
    }
    CHECK(drained(sorter).empty());
  }
}

TEST_CASE("a sorter that is to give only the first records gives the same ones") {
  Random random(Seed{4});
  for (const std::size_t memory : {5'000, 100'000'000})
    for (const std::size_t most : {0, 1, 50}) {
      Sorter sorter(memory, most);
      KeyedRecords records = keyed_records(random);
      for (const auto& [key, record] : records) sorter.add(key, record);
      std::ranges::stable_sort(records, {}, &KeyedRecords::value_type::first);
      records.resize(most);
      CHECK((drained(sorter) == records));
    }
}

TEST_CASE("the keys of numbers sort as the numbers do") {
  CHECK(sort_key(255) < sort_key(256));
  CHECK(sort_key(INT64_MAX) < sort_key(UINT64_MAX));
}

}  // namespace
}  // namespace plypipe::inline io
