#include "census/frequent.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <map>

#include "base/random.hpp"

namespace plypipe::census {
namespace {

constexpr std::size_t kCapacity = 8;

TEST_CASE("counts are exact while the names fit, and ties go by name") {
  Frequent<int> names(kCapacity);
  for (int round = 0; round < 3; ++round)
    for (std::uint64_t key = 0; key < kCapacity; ++key) names.add(key << 32, std::to_string(9 - key)) += 2;
  names.add(0, "9");
  CHECK(names.forgotten() == 0);
  const auto top = names.top(2);
  REQUIRE(top.size() == 2);
  CHECK((top[0]->name == "9" && top[0]->count == 4 && top[0]->value == 6));
  CHECK((top[1]->name == "2" && top[1]->count == 3));
}

TEST_CASE("no count is too high, and none is too low by more than the stated bound") {
  CHECK(rc::check([](const std::vector<std::uint8_t>& stream) {
    Frequent<int> names(kCapacity);
    std::map<std::uint64_t, std::uint64_t> truth, counted;
    for (const std::uint8_t byte : stream) {
      const std::uint64_t key = scramble(byte % 2 == 0 ? byte % 6 : byte % 40);
      names.add(key, "");
      ++truth[key];
    }
    for (const auto* entry : names.top(SIZE_MAX)) counted[entry->key] = entry->count;
    RC_ASSERT(counted.size() <= kCapacity);
    RC_ASSERT(names.forgotten() <= 2 * stream.size() / kCapacity);
    for (const auto& [key, count] : truth) {
      RC_ASSERT(counted[key] <= count);
      RC_ASSERT(counted[key] + names.forgotten() >= count);
    }
  }));
}

}  // namespace
}  // namespace plypipe::census
