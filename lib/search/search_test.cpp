#include "search/search.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <memory>

#include "base/random.hpp"
#include "chess/exchange.hpp"
#include "chess/notation.hpp"
#include "chess/outcome.hpp"
#include "engine/time_budget.hpp"
#include "search/move_picker.hpp"
#include "search/score.hpp"
#include "search/transposition.hpp"
#include "uci/server/commands.hpp"
#include "value/network.hpp"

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
  for (int clearings = 0; clearings < 65'535; ++clearings) table.clear();
  CHECK(table.find(key, 2).bound == NoBound);
}

TEST_CASE("a move never takes the whole clock") {
  for (const int left : {0, 5, 50, 1000, 3'600'000})
    for (const int increment : {0, 10, 30'000})
      for (const int moves : {1, 2, 40}) {
        const engine::TimeBudget budget = engine::time_budget({.time_left = Millis(left),
                                                               .increment = Millis(increment),
                                                               .moves_to_go = moves,
                                                               .overhead = Millis(10)});
        CHECK(budget.most->count() <= 0.8 * std::max(left - 10, 0));
        CHECK(budget.usual->count() <= budget.most->count());
        CHECK((budget.usual->count() > 0) == (left > 10));
      }
  CHECK(engine::time_budget({.move_time = Millis(100)}).most->count() == 100);
  CHECK(!engine::time_budget({.depth = 3}).most);
}

TEST_CASE("a lead that cannot mate counts for little, and a bare king is worse off in the corner") {
  const auto value = [](const char* fen) { return with_endgame_rules(parse_fen(fen), 400); };
  CHECK(value("8/8/3k4/8/8/8/1NN5/4K3 w") == 50);
  CHECK(value("8/8/3kb3/8/8/8/1R6/4K3 w") == 50);
  CHECK(value("8/8/3kb3/8/8/8/1RP5/4K3 w") == 400);
  CHECK(value("k7/8/2K5/8/8/8/1R6/8 b") < value("8/8/2K5/4k3/8/8/1R6/8 b"));
}

TEST_CASE("a king in the corner holds against rook's pawns and the wrong bishop") {
  const auto value = [](const char* fen, MoverValue lead) {
    return with_known_endings(parse_fen(fen), lead);
  };
  CHECK(value("7k/8/7P/7P/8/8/2B5/4K3 w", 640) == 20);
  CHECK(value("4k3/2b5/8/8/8/7p/6K1/8 w", -640) == -20);
  CHECK(value("7k/8/7P/8/8/8/1B6/4K3 b", -640) == -640);
  CHECK(value("2k5/8/7P/8/8/8/2B5/4K3 w", 640) == 640);
  CHECK(value("7k/8/7P/6P1/8/8/2B5/4K3 w", 640) == 640);
}

TEST_CASE("margins change by name") {
  CHECK(changed_margins({}, "futility=7 reduction=9").reduction == 9);
  for (const char* bad : {"futility", "futility=-1", "futility=x", "nothing=1"})
    CHECK_THROWS(changed_margins({}, bad));
}

// Counts material. Its one unit is 1/2 + lead/8000 for the mover and 1/2 - lead/8000 for the other side,
// and the difference of their squares is linear in the lead.
value::Network material_network() {
  value::Network network(value::Network::kHiddenStep);
  const value::Perspective view(network.architecture, White, square_at(0, 0));
  for (const PieceType type : {Pawn, Knight, Bishop, Rook, Queen})
    for (const Square square : Squares(~Bitboard{0}))
      for (const Color color : {White, Black})
        network.hidden_weights[view.feature(color, type, square) * network.hidden] =
            static_cast<float>(color == White ? kPieceValues[type] : -kPieceValues[type]) / 8000;
  network.hidden_bias[0] = 0.5F;
  network.output_weights[0] = value::Network::kWeightLimit;
  network.output_weights[network.hidden] = -value::Network::kWeightLimit;
  return network;
}

struct Searcher {
  std::vector<engine::SearchInfo> lines(const History& game, std::string_view go, int count) {
    const uci::GoCommand command = uci::parse_go_command(go, game.now);
    engine::SearchControl control;
    return engine.search({game, command.candidates, command.limits}, count, control);
  }
  engine::SearchInfo best(const std::string& position, std::string_view go) {
    return lines(uci::parse_position_command(position, false), go, 1).front();
  }
  std::string move(const std::string& position, std::string_view go) {
    return to_uci(best(position, go).line.front(), false);
  }

  value::QuantisedNetwork network{material_network()};
  Search engine{network};
};

TEST_CASE_FIXTURE(Searcher, "the search finds mates and counts their moves") {
  const std::string smothered = "fen 4r2k/6pp/7N/3Q4/8/8/6PP/6K1 w";
  CHECK(move(smothered, "depth 8") == "d5g8");
  CHECK(best(smothered, "mate 2").score == engine::MoverScore{true, 2});
  CHECK(best(smothered + " moves d5g8", "depth 4").score == engine::MoverScore{true, -1});
  CHECK(!best("startpos", "mate 1 nodes 20000").score->is_mate);
}

TEST_CASE_FIXTURE(Searcher, "the search promotes to a rook where a queen would stalemate") {
  CHECK(move("fen 8/5P1k/5K2/8/8/8/8/8 w", "depth 8") == "f7f8r");
}

TEST_CASE_FIXTURE(Searcher, "the third time is a draw, and the second is not") {
  const std::string lost = "fen 7k/7p/8/8/8/8/Q7/K7 w - - 0 1 moves a2b2 h8g8 b2a2";
  CHECK(best(lost, "depth 2 searchmoves g8h8").score->rank() < -50);
  CHECK(best(lost + " g8h8 a2b2 h8g8 b2a2", "depth 2 searchmoves g8h8").score->rank() == 0);
}

TEST_CASE_FIXTURE(Searcher, "fifty moves are a draw, unless the last one mates") {
  CHECK(best("fen 7k/8/8/8/8/8/R7/K7 w - - 99 90", "depth 5").score->rank() == 0);
  CHECK(best("fen 7k/8/6K1/8/8/8/R7/8 w - - 99 90", "depth 5").score == engine::MoverScore{true, 1});
}

TEST_CASE_FIXTURE(Searcher, "several lines are distinct, legal and in order") {
  const History game = uci::parse_position_command("fen 4k3/7p/8/2q1r3/3P4/8/7P/K7 w", false);
  const auto found = lines(game, "depth 6", 3);
  REQUIRE(found.size() == 3);
  CHECK(found[0].line[0] != found[1].line[0]);
  CHECK(found[0].score->rank() >= found[1].score->rank());
  CHECK(found[1].score->rank() > found[2].score->rank());
  CHECK(lines(game, "depth 2", 200).size() == uci::parse_go_command("", game.now).candidates.size());
  std::string moves;
  append_uci(moves, found[2].line, false);
  CHECK_NOTHROW(uci::parse_position_command("fen 4k3/7p/8/2q1r3/3P4/8/7P/K7 w moves " + moves, false));
}

TEST_CASE_FIXTURE(Searcher, "a node limit is exact, and the search repeats itself once it has forgotten") {
  const engine::SearchInfo first = best("startpos", "nodes 5000");
  CHECK(first.nodes == 5000);
  engine.forget();
  CHECK(best("startpos", "nodes 5000").line == first.line);
}

TEST_CASE_FIXTURE(Searcher, "a board full of queens does not outlast a limit") {
  CHECK(best("fen rnbqkbnr/qqqqqqqq/qqqqqqqq/8/8/QQQQQQQQ/QQQQQQQQ/RNBQKBNR w", "nodes 1").nodes < 11000);
}

TEST_CASE_FIXTURE(Searcher, "several threads find the mate too") {
  engine.set_threads(3);
  CHECK(best("fen 4r2k/6pp/7N/3Q4/8/8/6PP/6K1 w", "depth 9").score == engine::MoverScore{true, 2});
}

TEST_CASE_FIXTURE(Searcher, "a bare king is mated within the fifty moves") {
  for (const std::string army : {"Q7", "R7", "2BB4"}) {
    CAPTURE(army);
    History game = uci::parse_position_command("fen 8/8/8/4k3/8/8/" + army + "/K7 w", false);
    while (has_legal_move(game.now) && game.moves.size() < 100)
      game.play(lines(game, "nodes 8000", 1)[0].line[0]);
    CHECK(is_checkmate(game.now));
  }
}

}  // namespace
}  // namespace plypipe::search
