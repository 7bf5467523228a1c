#include "census/counter.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <map>

#include "base/random.hpp"

namespace plypipe::census {
namespace {

TEST_CASE("counts are exact however many names there are, and ties go by name") {
  CHECK(rc::check([](const std::vector<std::uint8_t>& stream, std::uint8_t most) {
    Counter<std::int64_t> names(4);
    std::map<std::string, std::int64_t> truth;
    for (const std::uint8_t byte : stream) {
      const int number = byte % 2 == 0 ? byte % 6 : byte % 40;
      names.add(scramble(number), std::to_string(number)) -= 1;
      --truth[std::to_string(number)];
    }
    std::vector<std::pair<std::string, std::int64_t>> expected(truth.begin(), truth.end()), found;
    std::ranges::stable_sort(expected, {}, [](const auto& entry) { return entry.second; });
    expected.resize(std::min<std::size_t>(expected.size(), most % 32));
    for (const auto& entry : names.take_top(most % 32)) {
      RC_ASSERT(static_cast<std::int64_t>(entry.count) == -entry.value);
      found.emplace_back(entry.name, entry.value);
    }
    RC_ASSERT(found == expected);
  }));
}

}  // namespace
}  // namespace plypipe::census
