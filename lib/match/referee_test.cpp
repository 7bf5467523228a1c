#include "match/referee.hpp"

#include <doctest/doctest.h>

#include "base/text.hpp"
#include "chess/move_text.hpp"
#include "chess/notation.hpp"
#include "match/player.hpp"

namespace plypipe::match {
namespace {

using namespace std::chrono_literals;

std::optional<Verdict> verdict_after(std::string_view fen, std::string_view moves) {
  Referee referee(parse_fen(fen));
  for (const std::string_view move : split_words(moves)) referee.play(find_move(referee.game().now, move));
  return referee.verdict();
}

TEST_CASE("the fifty-move rule draws, unless the last move mates") {
  constexpr std::string_view kFen = "k7/8/1K6/8/8/8/8/7R w - - 99 80";
  CHECK(!verdict_after(kFen, ""));
  CHECK(verdict_after(kFen, "Rh7") == Verdict{Result::Draw, Ending::FiftyMoves});
  CHECK(verdict_after(kFen, "Rh8") == Verdict{Result::WhiteWins, Ending::Checkmate});
}

TEST_CASE("stalemate draws") {
  CHECK(verdict_after("k7/8/1Q6/8/8/8/8/K7 w - -", "Ka2") == Verdict{Result::Draw, Ending::Stalemate});
}

TEST_CASE("a position that has lost a castling right is not a repetition") {
  constexpr std::string_view kFen = "k7/8/8/8/8/8/8/4K2R w K -";
  CHECK(!verdict_after(kFen, "Rh2 Kb8 Rh1 Ka8 Rh2 Kb8 Rh1 Ka8"));
  CHECK(verdict_after(kFen, "Rh2 Kb8 Rh1 Ka8 Rh2 Kb8 Rh1 Ka8 Rh2")->ending == Ending::Repetition);
}

TEST_CASE("resigning takes both players' word, without a break") {
  Referee referee({}, {.resign_score = 500, .resign_moves = 1});
  const auto play = [&](std::string_view move, std::optional<Eval> eval) {
    referee.play(find_move(referee.game().now, move), eval);
    return referee.verdict();
  };
  CHECK(!play("e4", Eval{.for_white = 900}));
  CHECK(!play("e5", Eval{.for_white = -900}));
  CHECK(!play("d4", std::nullopt));
  CHECK(!play("d5", Eval{.for_white = -900}));
  CHECK(play("c4", Eval{Eval::Unit::MovesToMate, -9}) == Verdict{Result::BlackWins, Ending::AdjudicatedWin});
}

TEST_CASE("a clock adds increments and periods, and forgives its margin") {
  GameClock clock(parse_time_control("2/1+0.1"));
  CHECK(clock.spend(400ms, 0ms));
  CHECK(clock.left() == 700ms);
  CHECK(clock.moves_to_go() == 1);
  CHECK(!clock.spend(751ms, 50ms));
  CHECK(clock.spend(750ms, 50ms));
  CHECK(clock.left() == 1100ms);
  CHECK(clock.moves_to_go() == 2);
  for (const std::string_view bad : {"", "0+1", "1+", "1+2+3", "0/5", "1/2/3", "nan", "-1", "1e9"})
    CHECK_THROWS_AS(parse_time_control(bad), UsageError);
}

TEST_CASE("the greedy player mates, or else takes the most") {
  const auto plays = [&](std::string_view fen, std::string_view move) {
    const History game{parse_fen(fen)};
    return engine::built_in_engine("greedy")->analyse(engine::request_for(game, {})).move ==
           find_move(game.now, move);
  };
  CHECK(plays("k7/8/1K6/8/8/8/8/n6R w - -", "Rh8"));
  CHECK(plays("k7/7n/8/8/8/1K6/8/q6R w - -", "Rxa1"));
}

}  // namespace
}  // namespace plypipe::match
