#include "search/search.hpp"

#include <doctest/doctest.h>

#include "chess/exchange.hpp"
#include "chess/notation.hpp"
#include "chess/outcome.hpp"
#include "uci/server/commands.hpp"
#include "value/network.hpp"

namespace plypipe::search {
namespace {

// Counts material. Its one unit is 1/2 + lead/8000 for the mover and 1/2 - lead/8000 for the other side,
// and the difference of their squares is linear in the lead.
value::Network material_network() {
  value::Network network(value::Network::kHiddenStep);
  const value::Perspective view(White, square_at(0, 0));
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
