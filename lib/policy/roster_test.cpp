#include "policy/roster.hpp"

#include <doctest/doctest.h>

#include "base/error.hpp"

namespace plypipe::policy {

TEST_CASE("a roster has one entry for each person, and refuses a surname that several have") {
  using enum Roster::SharedSurname;
  const Roster roster =
      Roster::of_people({"Ibis,A", "Ibis, Ann B", "Ibis,AB", "Ibis, Carl", "Wren,D2", "Wren, Dora"});
  CHECK(roster.names() == std::vector<std::string>{"Ibis, Ann B", "Ibis, Carl", "Wren, Dora"});
  CHECK(roster.find("ibis,ab") == 0);
  CHECK(roster.choose("wren", IsRefused) == 2);
  CHECK(roster.choose("Ibis", MeansTheFirst) == 0);
  CHECK_THROWS_WITH_AS(roster.choose("Ibis", IsRefused), "'Ibis' could be any of: Ibis, Ann B; Ibis, Carl",
                       Error);
}

}  // namespace plypipe::policy
