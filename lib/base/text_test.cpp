#include "base/text.hpp"

#include <doctest/doctest.h>

#include "base/log.hpp"

namespace plypipe::inline base {
namespace {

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
}  // namespace plypipe::inline base
