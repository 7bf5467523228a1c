#include "base/hash.hpp"

#include <doctest/doctest.h>

#include <set>

#include "base/random.hpp"

namespace plypipe::inline base {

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
