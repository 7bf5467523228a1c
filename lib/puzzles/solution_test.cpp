#include "puzzles/solution.hpp"

#include <doctest/doctest.h>

#include <map>

#include "chess/notation.hpp"

namespace plypipe::puzzles {
namespace {

using engine::MoverScore;

constexpr MoverScore cp(int centipawns) { return {false, centipawns}; }
constexpr MoverScore mate_in(int moves) { return {true, moves}; }

// Scores moves by their UCI text. Any other has 0.
class TableEngine : public engine::Engine {
 public:
  using Scores = std::map<std::string, MoverScore>;

  explicit TableEngine(Scores scores) : scores_(std::move(scores)) {}

  std::string name() const override { return "table"; }
  engine::Answer think(const engine::Request& request, engine::SearchControl&) override {
    const Move best = std::ranges::max(request.candidates, {},
                                       [this](Move move) { return scores_[to_uci(move, false)].rank(); });
    return {.move = best, .score = scores_[to_uci(best, false)]};
  }

 private:
  Scores scores_;
};

std::string solved(std::string_view fen, TableEngine::Scores scores, Scrutiny scrutiny = {1, 0}) {
  TableEngine table(std::move(scores));
  review::Judge judge(table, {.nodes = 1});
  std::string text;
  if (const auto solution = solve({parse_fen(fen)}, judge, scrutiny, 99))
    append_uci(text, solution->moves, false);
  return text;
}

constexpr std::string_view kFork = "q3k3/8/8/3N4/8/8/4P3/4K3 w - - 0 1";
constexpr std::string_view kCheckToCome = "r5k1/5ppp/8/4b3/8/5N1P/5PP1/6K1 w - - 0 1";
constexpr std::string_view kBackRank = "6k1/5ppp/8/8/8/8/8/R2R2K1 w - - 0 1";
constexpr std::string_view kDoubledRooks = "2r3k1/5ppp/8/8/8/8/4R3/4R1K1 w - - 0 1";

TEST_CASE("an opportunity is a new mate, or a large rise to an advantage") {
  CHECK(is_opportunity(cp(0), cp(400), 0, 0));
  CHECK_FALSE(is_opportunity(cp(-200), cp(399), 0, 0));
  CHECK(is_opportunity(cp(-200), cp(200), -100, 0));
  CHECK_FALSE(is_opportunity(cp(-900), cp(199), -100, 0));
  CHECK_FALSE(is_opportunity(cp(30), cp(400), 0, 0));  // Chances rise from 0.06 to 0.63.
  CHECK(is_opportunity(cp(200), cp(1500), 0, 0));
  CHECK(is_opportunity(cp(900), mate_in(14), 0, 0));
  CHECK_FALSE(is_opportunity(cp(900), mate_in(15), 0, 0));
  CHECK_FALSE(is_opportunity(mate_in(9), mate_in(2), 0, 0));
}

TEST_CASE("a line runs while the solver's move is 0.7 above the rest") {
  // +600 has the chances 0.80, +50 has 0.09, and +60 has 0.11.
  CHECK(solved(kFork, {{"d5c7", cp(600)}, {"e8d7", cp(1)}, {"c7a8", cp(600)}, {"e2e4", cp(50)}}) ==
        "d5c7 e8d7 c7a8");
  CHECK(solved(kFork, {{"d5c7", cp(600)}, {"e8d7", cp(1)}, {"c7a8", cp(600)}, {"c7b5", cp(60)}}) == "d5c7");
  CHECK(solved(kFork, {{"d5c7", cp(600)}, {"e2e4", cp(60)}}).empty());
  CHECK(solved(kFork, {{"d5c7", cp(600)}, {"e2e4", cp(50)}}, {1, 0.05}).empty());
  CHECK(solved(kFork, {{"d5c7", cp(600)}}, {1, 0, 0.85}).empty());
}

TEST_CASE("a line that repeats is rejected") {
  CHECK(solved(kFork, {{"d5c7", cp(600)}, {"e8d7", cp(1)}, {"c7d5", cp(600)}, {"d7e8", cp(1)}}).empty());
}

TEST_CASE("a line ends with a choice, and keeps the advantage on its way") {
  // After the check, only Kh2 is legal.
  CHECK(solved(kCheckToCome, {{"f3e5", cp(600)}, {"a8a1", cp(1)}, {"g1h2", cp(300)}}) == "f3e5");
  CHECK(solved(kCheckToCome, {{"f3e5", cp(600)}, {"a8a1", cp(1)}, {"g1h2", cp(199)}}).empty());
}

TEST_CASE("other mates in one are as good, but another winning move is not") {
  CHECK(solved(kBackRank, {{"a1a8", mate_in(1)}, {"d1d8", mate_in(1)}, {"g1g2", cp(370)}}).ends_with('8'));
  CHECK(solved(kBackRank, {{"a1a8", mate_in(1)}, {"g1g2", cp(380)}}).empty());
}

TEST_CASE("a mate is unique to its end, or no puzzle") {
  CHECK(solved(kDoubledRooks, {{"e2e8", mate_in(2)}, {"e1e8", mate_in(1)}}) == "e2e8 c8e8 e1e8");
  CHECK(solved(kDoubledRooks, {{"e2e8", mate_in(2)}, {"e1e8", mate_in(1)}, {"e1e7", cp(500)}}).empty());
  CHECK(solved(kDoubledRooks, {{"e2e8", mate_in(2)}, {"e1e7", cp(900)}}).empty());
}

}  // namespace
}  // namespace plypipe::puzzles
