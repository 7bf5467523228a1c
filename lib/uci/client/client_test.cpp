#include <doctest/doctest.h>
#include <sched.h>

#include <initializer_list>

#include "io/child_process.hpp"
#include "uci/client/core_sharing.hpp"
#include "uci/client/replies.hpp"

namespace plypipe::uci {
namespace {

using Words = std::vector<std::string>;

SearchReport report_of(std::initializer_list<std::string_view> lines) {
  SearchReport report;
  for (const std::string_view line : lines) report.read(line);
  return report;
}

Words moves_of(const std::vector<ScoredMove>& lines) {
  Words moves;
  for (const ScoredMove& line : lines) moves.push_back(line.move);
  return moves;
}

TEST_CASE("listed options may have spaces and keywords in names and values") {
  const auto spin = parse_listed_option("option name King max Slope type spin default 30 min -10 max 100");
  CHECK(spin->name == "King max Slope");
  CHECK(spin->checked("-10") == "-10");
  CHECK_THROWS_AS(spin->checked("101"), UsageError);
  CHECK_THROWS_AS(spin->checked("1.5"), UsageError);

  const auto text = parse_listed_option("option name Path type string default my min var type");
  CHECK(text->default_value == "my min var type");
  CHECK_THROWS_AS(text->checked("a\nquit"), UsageError);
  CHECK(parse_listed_option("option name X type check default false")->checked("TRUE") == "true");
  CHECK(!parse_listed_option("option name X"));
}

TEST_CASE("the score is the last exact one of the main line") {
  const auto report =
      report_of({"info depth 3 score mate -2 pv a2a3", "info depth 3 multipv 2 score cp 1 pv b2b3",
                 "info depth 4 score cp 9 upperbound", "info score cp many", "chatter",
                 "info score cp 99999999999", "bestmove\ta2a3 ponder a7a6"});
  CHECK(report.score() == engine::MoverScore{true, -2});
  CHECK(report.best_move() == "a2a3");
}

TEST_CASE("a later bound that refutes a score takes its place") {
  const std::string_view exact = "info depth 8 score cp 471 pv e2e4 e7e5 a1a8",
                         low = "info depth 9 score cp 26 upperbound pv e2e4";
  CHECK(report_of({exact, low}).score() == engine::MoverScore{false, 26});
  CHECK(report_of({exact, low}).best_lines(1)[0].score == engine::MoverScore{false, 26});
  CHECK(report_of({exact, low, "info score cp 40 lowerbound"}).score() == engine::MoverScore{false, 40});
  CHECK(report_of({exact, "info score cp 40 lowerbound"}).score() == engine::MoverScore{false, 471});
  CHECK(report_of({exact, "info multipv 2 score cp 26 upperbound"}).score() ==
        engine::MoverScore{false, 471});
  CHECK(report_of({exact, "info score cp 40 lowerbound pv d2d4"}).score() == engine::MoverScore{false, 40});
  CHECK(!report_of({low}).score());
  CHECK(report_of({exact, low, "bestmove e2e4"}).line_from(Position()).size() == 2);
}

TEST_CASE("an unfinished iteration, which reprints older lines under new numbers, is passed over") {
  const auto report =
      report_of({"info depth 5 multipv 1 score cp 30 pv e2e4", "info depth 5 multipv 2 score cp 20 pv d2d4",
                 "info depth 5 multipv 3 score cp 10 pv c2c4", "info depth 6 multipv 1 score cp 40 pv c2c4",
                 "info depth 5 multipv 2 score cp 30 pv e2e4", "info depth 5 multipv 3 score cp 20 pv d2d4"});
  CHECK(moves_of(report.best_lines(3)) == Words{"e2e4", "d2d4", "c2c4"});
  CHECK(moves_of(report.best_lines(9)) == Words{"e2e4", "d2d4", "c2c4"});
  CHECK(moves_of(report.best_lines(1)) == Words{"c2c4"});
}

TEST_CASE("mates rank beyond centipawns, the quickest furthest") {
  const std::vector<engine::MoverScore> rising = {{true, 0},      {true, -1}, {true, -9}, {false, -30000},
                                                  {false, 30000}, {true, 9},  {true, 1}};
  for (std::size_t i = 1; i < rising.size(); ++i) CHECK(rising[i - 1].rank() < rising[i].rank());
}

TEST_CASE("an engine shares the driver's core only during quick searches, and both get their cores back") {
  const auto cores_of = [](pid_t process) {
    cpu_set_t cores{};
    sched_getaffinity(process, sizeof cores, &cores);
    return CPU_COUNT(&cores);
  };
  const int usual = cores_of(0), policy = sched_getscheduler(0);
  const ChildProcess engine({"/bin/sleep", "100"});
  CoreSharing sharing;
  const auto cores_after = [&](int milliseconds, bool allowed) {
    sharing.after_search(std::chrono::milliseconds(milliseconds));
    sharing.before_search(engine.id(), allowed);
    CHECK(cores_of(engine.id()) == cores_of(0));
    return cores_of(0);
  };
  CHECK(cores_after(500, true) == usual);
  CHECK(cores_after(1, true) == 1);
  CHECK(cores_after(1, false) == usual);
  CHECK(sched_getscheduler(0) == policy);
}

}  // namespace
}  // namespace plypipe::uci
