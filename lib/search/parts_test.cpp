#include <doctest/doctest.h>

#include <algorithm>
#include <memory>

#include "base/random.hpp"
#include "chess/notation.hpp"
#include "search/endgame.hpp"
#include "search/move_picker.hpp"
#include "search/time_budget.hpp"
#include "search/transposition.hpp"

namespace plypipe::search {
namespace {

using Bits = std::vector<std::uint16_t>;
using Millis = engine::Millis;

constexpr std::array kEventful = {
    "r3k2r/1P2qpb1/bn2pnp1/2pPN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq c6",
    "r3k2r/pp2pppp/2n5/8/2pP4/8/Pp3PPP/R1N1K2R b KQkq d3",
    "r4kr1/pppppppp/8/8/8/8/PPPPPPPP/R4KR1 w GAga -",
};

Bits generated(const Position& position) {
  MoveList moves;
  add_noisy_moves(position, moves);
  add_quiet_moves(position, moves);
  Bits bits;
  for (const Move move : moves) bits.push_back(move.bits());
  std::ranges::sort(bits);
  return bits;
}

TEST_CASE("of all 16-bit patterns, just the generated moves are candidates") {
  for (const char* fen : kEventful) {
    const Position position = parse_fen(fen);
    Bits accepted;
    for (unsigned bits = 0; bits < 65536; ++bits)
      if (is_candidate(position, Move::from_bits(bits))) accepted.push_back(bits);
    CHECK(accepted == generated(position));
  }
}

TEST_CASE("the move picker gives each move once, whatever its hints") {
  const auto history = std::make_unique<MoveHistory>();
  Random random(Seed{3});
  for (const char* fen : kEventful) {
    const Position position = parse_fen(fen);
    const Bits all = generated(position);
    Continuation* none = history->after(position, Move{});
    const QuietContext context{0, {none, none, none}};
    const auto hint = [&] {
      return Move::from_bits(random.below(2) == 0 ? all[random.below(all.size())] : random.below(65536));
    };
    for (int round = 0; round < 200; ++round) {
      MovePicker picker(position, *history, context, hint(), hint());
      Bits picked;
      while (const Move move = picker.next()) picked.push_back(move.bits());
      std::ranges::sort(picked);
      REQUIRE(picked == all);
    }
  }
}

TEST_CASE("the table keeps a mate's distance from the position, not from the root") {
  TranspositionTable table(1);
  const PositionKey key = position_key(Position());
  CHECK(table.find(key, 0).bound == NoBound);
  table.store(key, 4, {Move::from_bits(77), mates_at(9), -25, 7, Lower});
  const TTEntry found = table.find(key, 2);
  CHECK(found.score == mates_at(7));
  CHECK(found.move.bits() == 77);
  CHECK(found.eval == -25);
  CHECK(found.depth == 7);
  table.clear();
  CHECK(table.find(key, 2).bound == NoBound);
}

TEST_CASE("a move never takes the whole clock") {
  for (const int left : {0, 5, 50, 1000, 3'600'000})
    for (const int increment : {0, 10, 30'000})
      for (const int moves : {1, 2, 40}) {
        const TimeBudget budget = time_budget({.time_left = Millis(left),
                                               .increment = Millis(increment),
                                               .moves_to_go = moves,
                                               .overhead = Millis(10)});
        CHECK(budget.most->count() <= 0.8 * std::max(left - 10, 0));
        CHECK(budget.usual->count() <= budget.most->count());
        CHECK((budget.usual->count() > 0) == (left > 10));
      }
  CHECK(time_budget({.move_time = Millis(100)}).most->count() == 100);
  CHECK(!time_budget({.depth = 3}).most);
}

TEST_CASE("a lead that cannot mate counts for little, and a bare king is worse off in the corner") {
  const auto value = [](const char* fen) { return with_endgame_rules(parse_fen(fen), 400); };
  CHECK(value("8/8/3k4/8/8/8/1NN5/4K3 w") == 50);
  CHECK(value("8/8/3kb3/8/8/8/1R6/4K3 w") == 50);
  CHECK(value("8/8/3kb3/8/8/8/1RP5/4K3 w") == 400);
  CHECK(value("k7/8/2K5/8/8/8/1R6/8 b") < value("8/8/2K5/4k3/8/8/1R6/8 b"));
}

}  // namespace
}  // namespace plypipe::search
