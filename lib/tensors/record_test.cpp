#include "tensors/record.hpp"

#include <doctest/doctest.h>

#include "base/random.hpp"
#include "chess/movegen.hpp"
#include "chess/notation.hpp"

namespace plypipe::tensors {

TEST_CASE("a record gives back its position") {
  const std::array starts{
      Position(), chess960_start(0), chess960_start(700),
      parse_fen("rnbqkbnr/pppppppp/pppppppp/8/8/PPPPPPPP/PPPPPPPP/RNBQKBNR b KQkq - 3 9")};
  Random random(Seed{1});
  TensorRecord record;
  for (int game = 0; game < 40; ++game) {
    Position position = starts[game % starts.size()];
    for (int ply = 0; ply < 120; ++ply) {
      record.set_position(position);
      REQUIRE(record.is_well_formed());
      REQUIRE(to_fen(record.position()) == to_fen(position));
      for (const Square square : Squares(position.occupied()))
        REQUIRE(record.type_on(square) == position.type_on(square));
      const MoveList moves = legal_moves(position);
      if (moves.empty()) break;
      position.play(moves[random.below(moves.size())]);
    }
  }
}

TEST_CASE("a mate scores beyond any centipawns, and a quick one most") {
  const auto mate_in = [](int moves) { return Eval{Eval::Unit::MovesToMate, moves}; };
  CHECK(WhiteScore::of({.for_white = -18}, White).for_white == -18);
  CHECK(WhiteScore::of({.for_white = 123'456}, White).for_white == 9000);
  CHECK(WhiteScore::of(mate_in(3), Black).for_white == 9997);
  CHECK(WhiteScore::of(mate_in(-3), Black).for_white == -9997);
  CHECK(WhiteScore::of(mate_in(0), Black).for_white == 10000);
  CHECK(WhiteScore::of(mate_in(0), White).for_white == -10000);
  CHECK(WhiteScore::of(mate_in(std::numeric_limits<int>::min()), White).for_white == -9001);
}

}  // namespace plypipe::tensors
