#include <doctest/doctest.h>

#include "formats/testing.hpp"

namespace plypipe::inline formats {
namespace {

// The movetext of each game, on one line, once it has been through our records.
std::string noted(const std::string& text) {
  const ReadGames read = read_all(text, std::string::npos, {}, kWholeGame);
  CHECK(read == read_all(text, 3, {}, kWholeGame));
  std::string all = join(read.rejects, "|");
  for (const Game& game : read_all(read.jsonl(), std::string::npos, {}, kWholeGame).games) {
    std::string pgn;
    append_game(pgn, game, GameFormat::Pgn);
    all += (all.empty() ? "" : "|") + join(split_words(std::string_view(pgn).substr(pgn.find("\n\n"))), " ");
  }
  return all;
}

TEST_CASE("comments, signs and variations keep their places") {
  const std::string text =
      "{ a } 1. e4 $1 $14 { b } { c } ({ d } 1. d4 d5 (1... Nf6 $5) { e }) { f } 1... e5 *";
  CHECK(noted("[Event \"x\"]\n\n" + text) == text);
  CHECK(noted(text) == text);
  CHECK(noted("{ only words } *") == "{ only words } *");
}

TEST_CASE("signs become their numbers, however often a move comes") {
  CHECK(noted("1. e4! e5?! 2. Qh5!?± Nc6 +/= 3. Bc4 N Nf6?? 4. Qxf7#! ⩱ ⌖ 1-0\n1. e4! e5 *\n") ==
        "1. e4 $1 e5 $6 2. Qh5 $5 $16 Nc6 $14 3. Bc4 $146 Nf6 $4 4. Qxf7# $1 $15 { ⌖ } 1-0|1. e4 $1 e5 *");
}

TEST_CASE("comments outside the movetext stay with their game") {
  CHECK(noted("; first\n[White \"a\"] {among}\n[Black \"b\"]\n\n1. e4 1-0 {own}\n\n{next}\n[White "
              "\"c\"]\n\n1. d4 *\n\n{end}") ==
        "{ first } { among } 1. e4 { own } 1-0|{ next } 1. d4 { end } *");
}

TEST_CASE("a variation that cannot be played is text, and one in the game's language is English") {
  CHECK(noted("1. e4 (1. Ke2, or {so} e5) e5 (1... c5 (1... -- 2. d4)) *") ==
        "1. e4 (1. Ke2, or { so } e5) 1... e5 (1... c5 (1... -- 2. d4)) *");
  CHECK(noted("1. Sf3 (1. Sc3 Sc6) Sf6 *") == "1. Nf3 (1. Nc3 Nc6) 1... Nf6 *");
}

TEST_CASE("without tags a variation or a comment may span lines") {
  CHECK(noted("1. e4 (\n1. d4\n1... d5 (\n1... f5)\n) e5 {a\n1. b} 2. d4 *\n1. c4 *\n") ==
        "1. e4 (1. d4 d5 (1... f5)) 1... e5 { a 1. b } 2. d4 *|1. c4 *");
  CHECK(noted("1. e4 (1. d4 1-0\n1. c4 *\n1) f4 *\n") == "1: a variation is never closed|1. c4 *|1. f4 *");
}

TEST_CASE("clocks and evals are stored once, and written once") {
  const ReadGames plain =
      read_all("1. e4 {[%clk 0:01:00.5][%eval #3]} e5 { [%eval 0.10] } *", 99, {}, kWholeGame);
  CHECK(plain.games.at(0).notes.empty());
  CHECK(noted("1. e4 {a [%clk 0:01:00] b [%csl Ge4]} *") == "1. e4 { a b [%csl Ge4] } { [%clk 0:01:00] } *");
  CHECK(noted("1. e4 {[%eval 0.30,20]} e5 {[%eval 0.20]} *") ==
        "1. e4 { [%eval 0.30,20] } 1... e5 { [%eval 0.20] } *");
  CHECK(
      noted(
          R"({"result":"*","moves":"e2e4","evals":[5],"ply_notes":[{"ply":1,"comments":["[%eval 0.30,20]"]}]})") ==
      "1. e4 { [%eval 0.05] } *");
}

TEST_CASE("the tag of shares becomes notes, and a position has shares too") {
  CHECK(noted("[PositionEval \"5\"]\n\n{ [%shares e2e4:1] } *") == "{ [%shares e2e4:1] } *");
  CHECK(noted("[MoveShares \"- c7c5:0.9,e7e5:0.1\"]\n\n1. e4 e5 *") ==
        "1. e4 e5 { [%shares c7c5:0.9,e7e5:0.1] } *");
}

TEST_CASE("notes of a record that would not read back are refused") {
  const auto with = [](const std::string& note) {
    return noted(R"({"result":"*","moves":"e2e4","ply_notes":[)" + note + "]}\n");
  };
  CHECK(with(R"({"ply":3,"comments":["x"]})") == "1: there is a note for ply 3 of 1");
  CHECK(with(R"({"ply":1,"comments":"x"})") == R"(1: "ply_notes" has '"x"' for its comments)");
  CHECK(with(R"({"ply":1,"variations":["d4 {"]})") == "1: a variation is never closed");
  CHECK(with(R"x({"ply":1,"variations":["d4) 1-0"]})x") == "1: a ')' closes no variation");
  CHECK(with(R"({"ply":1,"variations":[")" + std::string(300, '(') + "\"]}") ==
        "1: over the limit of 256 nested variations");
}

}  // namespace
}  // namespace plypipe::inline formats
