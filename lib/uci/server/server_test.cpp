#include "uci/server/server.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/version.hpp"
#include "uci/server/commands.hpp"

namespace plypipe::uci {
namespace {

using Lines = std::vector<std::string>;

// Answers at once with the first candidate.
struct HastyEngine : engine::Engine {
  std::string name() const override { return "hasty"; }
  HastyEngine() { options().spin("Long Name", level, {1, 9}); }
  engine::Answer think(const engine::Request& request, engine::SearchControl&) override {
    limits = request.limits;
    if (level == 9) throw UsageError("cannot\nthink");
    if (level == 8) throw Error("broken");
    return {request.candidates.front()};
  }

  int level = 1;
  engine::Limits limits;
};

Lines talk(HastyEngine& engine, const Lines& commands) {
  Lines replies;
  Server server(engine, [&](const std::string& line) { replies.push_back(line); });
  for (const std::string& command : commands) server.receive(command);
  server.finish();
  return replies;
}

Lines talk(const Lines& commands) {
  HastyEngine engine;
  return talk(engine, commands);
}

TEST_CASE("the server lists the engine's options and those that GUIs expect") {
  const Lines replies = talk({"uci"});
  CHECK(replies.front() == "id name hasty " + std::string(kVersion));
  CHECK(replies.back() == "uciok");
  CHECK(std::ranges::count(replies, "option name Long Name type spin default 1 min 1 max 9") == 1);
  CHECK(talk({"setoption name Threads value 2", "setoption name hash value 256", "debug on", "",
              "setoption name Move Overhead value 100", "setoption name SyzygyPath value ./a b/",
              "setoption name UCI_ShowWDL value true", "isready"}) == Lines{"readyok"});
}

TEST_CASE("the server holds its answer back until it is due") {
  CHECK(talk({"go infinite searchmoves e2e4", "isready", "stop"}) == Lines{"readyok", "bestmove e2e4"});
  CHECK(talk({"go ponder movetime 1 searchmoves e2e4", "isready", "ponderhit"}) ==
        Lines{"readyok", "bestmove e2e4"});
  CHECK(talk({"go infinite searchmoves e2e4", "stop", "isready"}) == Lines{"bestmove e2e4", "readyok"});
  CHECK(talk({"go infinite searchmoves e2e4", "go ponder searchmoves d2d4"}) ==
        Lines{"bestmove e2e4", "bestmove d2d4"});
}

TEST_CASE("the server names each mistake and carries on") {
  const auto complaint = [](const std::string& command) {
    const Lines replies = talk({command, "isready"});
    REQUIRE(replies.size() == 2);
    REQUIRE(replies[0].starts_with("info string "));
    return replies[0];
  };
  CHECK(complaint("hello there").find("unknown command") != std::string::npos);
  CHECK(complaint("position startpos moves e2e4 e2e4").find("ply 2") != std::string::npos);
  CHECK(complaint("position fen 8/8/8/8/8/8/8/8 w").find("king") != std::string::npos);
  CHECK(complaint("position startpos e2e4").find("expected moves") != std::string::npos);
  CHECK(complaint("setoption name Long Name value 10").find("from 1 to 9") != std::string::npos);
  CHECK(complaint("setoption name Ponder value 1").find("true or false") != std::string::npos);
  CHECK(complaint("setoption name Elo value 1").find("no option") != std::string::npos);
  CHECK(complaint(std::string(2 << 20, 'x')).find("1 MiB") != std::string::npos);
  CHECK(talk({"setoption name Long Name value 9", "go depth 1"}) ==
        Lines{"info string go: cannot think", "bestmove 0000"});
}

TEST_CASE("a finished game gets no move") {
  CHECK(talk({"position startpos moves f2f3 e7e5 g2g4 d8h4", "go depth 1"}) ==
        Lines{"info depth 0 score mate 0", "bestmove 0000"});
}

TEST_CASE("castling is written as the game demands") {
  const std::string position = "position fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1";
  CHECK(talk({position, "go depth 1 searchmoves e1g1"}) == Lines{"bestmove e1g1"});
  CHECK(talk({"setoption name UCI_Chess960 value true", position, "go depth 1 searchmoves e1h1"}) ==
        Lines{"bestmove e1h1"});
}

TEST_CASE("the engine gets the clock of the side to move") {
  HastyEngine engine;
  talk(engine, {"position startpos moves e2e4", "go wtime 900 btime -5 winc 1 binc 2 movestogo 3"});
  CHECK(engine.limits.time_left->count() == 0);
  CHECK(engine.limits.increment.count() == 2);
  CHECK(engine.limits.moves_to_go == 3);
}

TEST_CASE("a go without a usable limit does not search for ever") {
  for (const char* text : {"depth", "depth x", "depth 0", "btime 5", "movetime 99999999999999999999", "soon"})
    CHECK(parse_go_command(text, Position()).limits.depth == 1);
  CHECK(!parse_go_command("", Position()).limits.depth);
}

TEST_CASE("a failure of the engine ends the session") {
  HastyEngine engine;
  CHECK_THROWS_WITH_AS(talk(engine, {"setoption name Long Name value 8", "go depth 1"}), "broken", Error);
}

TEST_CASE("a failure to send ends the session") {
  HastyEngine engine;
  Server server(engine, [](const std::string&) { throw OutputClosed(); });
  server.receive("go infinite");
  CHECK(!server.receive("isready"));
  CHECK_THROWS_AS(server.finish(), OutputClosed);
}

}  // namespace
}  // namespace plypipe::uci
