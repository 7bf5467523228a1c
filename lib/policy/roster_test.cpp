#include "policy/roster.hpp"

#include <doctest/doctest.h>

#include "base/error.hpp"

namespace plypipe::policy {

TEST_CASE("a roster has one entry for each person, and a surname that several have means the first") {
  const Roster roster =
      Roster::of_people({"Ibis,A", "Ibis, Ann B", "Ibis,AB", "Ibis, Carl", "Wren,D2", "Wren, Dora"});
  CHECK(roster.names() == std::vector<std::string>{"Ibis, Ann B", "Ibis, Carl", "Wren, Dora"});
  CHECK(roster.find("ibis,ab") == 0);
  CHECK(roster.choose("wren") == 2);
  CHECK(roster.choose("Ibis") == 0);
  CHECK(roster.candidates("Ibis") == std::vector<std::string>{"Ibis, Ann B", "Ibis, Carl"});
  CHECK_THROWS_AS(roster.choose("Heron"), Error);
}

}  // namespace plypipe::policy
