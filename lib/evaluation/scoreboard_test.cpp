#include "evaluation/scoreboard.hpp"

#include <doctest/doctest.h>

namespace plypipe::evaluation {
namespace {

TEST_CASE("plies are grouped by tens, and ratings by bands") {
  CHECK(ply_slice(10) == Slice{Slice::By::Ply, 1, 10});
  CHECK(ply_slice(11) == Slice{Slice::By::Ply, 11, 20});
  CHECK(ply_slice(100) == Slice{Slice::By::Ply, 91, 100});
  CHECK(ply_slice(101) == ply_slice(500));
  CHECK(rating_slice(1599, 200) == Slice{Slice::By::Rating, 1400, 1599});
}

TEST_CASE("a table is aligned for a terminal") {
  CHECK(aligned("a\tbb\tc\nddd\t\te\n") == "a    bb  c\nddd      e\n");
}

}  // namespace
}  // namespace plypipe::evaluation
