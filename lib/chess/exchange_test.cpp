#include "chess/exchange.hpp"

#include <doctest/doctest.h>

#include "base/random.hpp"
#include "chess/move_text.hpp"
#include "chess/movegen.hpp"
#include "chess/notation.hpp"

namespace plypipe::inline chess {
namespace {

int gain(std::string_view fen, std::string_view text) {
  const Position position = parse_fen(fen);
  const Move move = find_move(position, text);
  REQUIRE(bool{move});
  return exchange_gain(position, move);
}

TEST_CASE("an exchange goes on for as long as it pays") {
  CHECK(gain("4k3/8/8/3p4/8/8/8/3RK3 w", "Rxd5") == 100);
  CHECK(gain("4k3/8/4p3/3p4/8/8/8/3RK3 w", "Rxd5") == -400);
  CHECK(gain("3qk3/8/8/3p4/8/2N5/8/3RK3 w", "Nxd5") == 100);
  CHECK(gain("4k3/8/4p3/8/8/2N5/8/4K3 w", "Nd5") == -300);
}

TEST_CASE("an exchange sees pieces that stand behind others") {
  CHECK(gain("3rk3/8/8/3p4/8/8/3R4/3RK3 w", "Rxd5") == 100);
  CHECK(gain("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w", "Rxd5") == -400);
}

TEST_CASE("in an exchange a king takes only what is not defended") {
  CHECK(gain("4k3/3p4/8/8/8/8/8/3RK3 w", "Rxd7") == -400);
  CHECK(gain("4k3/3p4/8/8/6B1/8/8/3RK3 w", "Rxd7") == 100);
}

TEST_CASE("exchanges of special moves") {
  CHECK(gain("3rk3/8/8/3pP3/8/8/8/3RK3 w - d6", "exd6") == 100);
  CHECK(gain("3rk3/8/8/3pP3/8/8/8/4K3 w - d6", "exd6") == 0);
  CHECK(gain("4k3/P7/8/8/8/8/8/4K3 w", "a8=Q") == 800);
  CHECK(gain("1r2k3/P7/8/8/8/8/8/4K3 w", "a8=Q") == -100);
  CHECK(gain("4k2r/8/8/8/8/8/8/4K2R w K", "O-O") == 0);
}

TEST_CASE("the quick exchange test agrees with the full sum") {
  Random random(Seed{1});
  int disagreements = 0;
  for (int game = 0; game < 30; ++game) {
    Position position;
    for (int ply = 0; ply < 150; ++ply) {
      const MoveList moves = legal_moves(position);
      if (moves.empty()) break;
      for (const Move move : moves) {
        const int full = exchange_gain(position, move);
        if (!exchange_reaches(position, move, full) || exchange_reaches(position, move, full + 1))
          ++disagreements;
      }
      position.play(moves[random.below(moves.size())]);
    }
  }
  CHECK(disagreements == 0);
}

}  // namespace
}  // namespace plypipe::inline chess
