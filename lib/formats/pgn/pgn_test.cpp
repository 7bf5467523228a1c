#include <doctest/doctest.h>

#include "chess/notation.hpp"
#include "formats/testing.hpp"

namespace plypipe::inline formats {
namespace {

// Each game's moves and result, then a "!" for each that was rejected.
std::string gist(const std::string& text) {
  const ReadGames read = read_all(text);
  std::string out;
  for (const Game& game : read.games) {
    append_uci(out, game.moves, game.start.chess960());
    out.append(" ").append(result_text(game.result)).append("|");
  }
  return out.append(read.rejects.size(), '!');
}

std::string white_of(const std::string& tag) { return read_all(tag + "\n1. e4 *\n").games.at(0).white; }

std::string only_reject(const std::string& text) {
  const ReadGames read = read_all(text);
  return read.rejects.size() == 1 ? read.rejects[0] : "not one reject";
}

TEST_CASE("the many ways to write one game") {
  for (const std::string moves : {
           "1. e4 e5 2. Nf3 Nc6 1-0",
           "1.e4 e5 2.Nf3 Nc6 1-0",
           "1 e4 e5 2 Nf3 Nc6 1-0",
           "e4 e5 Nf3 Nc6 1-0",
           "1. e4 1... e5 2. Nf3 2...Nc6 1-0",
           "1. e4 1. ... e5 2 . Nf3 2.. Nc6 1-0",
           "1) e4 e5 2) Nf3 Nc6 1-0",
           "1e4 e5 2Nf3 Nc6 1-0",
           "1-e4 e5 2: Nf3 Nc6 1-0",
           "01. e4 e5 002. Nf3 Nc6 1-0",
           "1. e4, e5, 2. Nf3, Nc6 1-0",
           "1.\u00A0e4 1…\u00A0e5 2.\u202FNf3 2… Nc6\u00A01-0",
           "1.\240e4 1\205 e5 2. Nf3 Nc6 1\2260",
           "1.\te4\te5\t2.\tNf3\tNc6\t1-0",
           "1. Pe4 e7e5 2. Ngf3 Nb8c6 1-0",
           "1. e4+ e5# 2. Nxf3 nc6 1-0",
           "1. e4 e5 2. Nf3 Nc6 1 - 0",
           "1. e4 e5 2. Nf3 Nc6 1:0",
           "1. e4 e5 2. Nf3 Nc6!1-0",
           "1. e4 e5 2. Nf3 Nc6 1-0 1-0",
           "1. e4 e5 2. Nf3 Nc6 1-0 {Black resigns}",
           "1. e4 e5 2. Nf3 Nc6 1-0\n-----\n\x1A",
           "1. e4 (1. d4 d5 (1... -- 2. Kxh8 0-1) 2. c4 *) e5 2. Nf3(2. f4)Nc6 1-0",
           "1. e4 {see (a) [b] ) 0-1\n\n[Event \"x\"]\n[Result \"0-1\"]\n\n1. d4 ; } e5 2. Nf3 {{} Nc6 1-0",
           "{Intro} 1. e4 [%clk 0:01:00] e5 [#] 2.\nNf3\n\nNc6\n1-0",
       }) {
    CAPTURE(moves);
    CHECK(gist("[Event \"a\"]\n\n" + moves + "\n") == "e2e4 e7e5 g1f3 b8c6 1-0|");
    CHECK(gist(moves + "\n") == "e2e4 e7e5 g1f3 b8c6 1-0|");
  }
}

TEST_CASE("tags may be laid out in any way") {
  for (const std::string tags :
       {"  [White \"a\"]\n\t[Result \"0-1\"]\n", "[White \"a\"][Result \"0-1\"] ",
        "[White\t\"a\"]\r[Result\t\"0-1\"]\r\r", "[ White  \"a\" ]\n; note\n{note}\n[result \"0-1\"]\n",
        "[White \"a\"]\n[Round 1]\n[Result “0-1”]\n", "[White \"a\"\n[Result \"0-1\"]"}) {
    CAPTURE(tags);
    const std::string game = tags + "1. e4 {\"best\"]} e5\n";
    CHECK(gist(game + game) == "e2e4 e7e5 0-1|e2e4 e7e5 0-1|");
    CHECK(read_all(game).games.at(0).white == "a");
  }
}

TEST_CASE("quotes and backslashes in tag values") {
  CHECK(white_of(R"([White "a \"b\" \\ c"])") == R"(a "b" \ c)");
  CHECK(white_of(R"([White "Ann "Rook" Lee"])") == R"(Ann "Rook" Lee)");
  CHECK(white_of(R"([White "C:\games\"])") == R"(C:\games\)");
  CHECK(white_of(R"([White "a\"] [Black "b"])") == R"(a\)");
  CHECK(white_of(R"([White "x[\"y\"] 1 {z}"])") == R"(x["y"] 1 {z})");
  CHECK(white_of("[White \"M\xFCller\"]") == "Müller");
}

TEST_CASE("text with one game a line") {
  CHECK(gist("e4 e5\nd4 d5 1-0\n\nc2c4\n") == "e2e4 e7e5 *|d2d4 d7d5 1-0|c2c4 *|");
  CHECK(gist("1. e4 e5\r\n1. d4\r\n1. c4 c5 0-1\r\nNf3 Nf6") ==
        "e2e4 e7e5 *|d2d4 *|c2c4 c7c5 0-1|g1f3 g8f6 *|");
  CHECK(gist("1. e4 e5\nd4 d5\n") == "e2e4 e7e5 *|d2d4 d7d5 *|");
  CHECK(gist("1-0 e4 e5\n0-1 1. d4\n") == "e2e4 e7e5 1-0|d2d4 0-1|");
  CHECK(gist("e4 e4 e5\nd4\n") == "d2d4 *|!");
}

TEST_CASE("a cut takes only its own game with it") {
  const std::string next =
      "[Event \"b\"]\n[Site \"somewhere far enough away\"]\n\n1. d4 {[%clk 0:01:00]} d5 0-1\n";
  for (const std::string cut :
       {"1. e4 {[%clk 0:0", "1. e4 {open\n\n", "1. e4 (1. d4\n", "1. e4 N\n", "1. e4 e5 2. N\n", "1. e4 e\n",
        "1. e4 1", "[White \"ab", "1. e4 1/2-\n", "[White \"ab\n"}) {
    CAPTURE(cut);
    std::string text = "[Event \"a\"]\n";
    CHECK(gist(text.append(cut).append(next)) == "d2d4 d7d5 0-1|!");
  }
  for (const std::string cut : {"1. e4 e5 1", "1. e4 1-", "[Whi", "[White \"a"})
    CHECK(gist(next + cut) == "d2d4 d7d5 0-1|!");
}

TEST_CASE("a reject names its line and cause") {
  CHECK(only_reject("[A \"1\"]\r1. e4 *\r\r[A \"2\"]\r1. e4 e5 2. Ke3 *") ==
        "4: illegal move 'Ke3' at White's move 2");
  CHECK(only_reject("1. e4 0000 *") == "1: null move '0000' at Black's move 1");
  CHECK(only_reject("1. e4 e5 2. Zf3 *") == "1: unreadable move 'Zf3' at White's move 2");
  CHECK(only_reject("1. e4 e5 ) *") == "1: a ')' closes no variation");
  CHECK(only_reject("[A \"1\"]\n1. e4 *\n{\"moves\":\"e2e4\"}\n").starts_with("3: JSON among PGN"));
}

TEST_CASE("limits are refused by name, and the next game is read") {
  const std::string next = "\n\n[Event \"b\"]\n\n1. d4 0-1\n";
  const auto nested = [](int depth) {
    return "[Event \"a\"]\n1. e4 " + std::string(depth, '(') + std::string(depth, ')') + " *";
  };
  CHECK(gist(nested(256) + next) == "e2e4 *|d2d4 0-1|");
  CHECK(only_reject(nested(257) + next) == "1: over the limit of 256 nested variations");
  for (const std::size_t size : {1'100'000, 5'000'000}) {
    const std::string text = "[Event \"a\"]\n\n1. e4 {" + std::string(size, 'x') + "} *" + next;
    CHECK(only_reject(text) == "1: over the limit of 1 MiB a game");
    CHECK(gist(text) == "d2d4 0-1|!");
  }
}

TEST_CASE("clocks and evals belong to the move before them") {
  const ReadGames read = read_all(
      "{[%eval 9]} 1. e4 {[%eval 0.29,20] [%clk 1:02:03.5]} (1. d4 {[%eval 5]}) e5 2. Nf3 {[%eval "
      "#-3]}{[%clk\n0:59]} *");
  CHECK(read.jsonl() ==
        R"({"result":"*","moves":"e2e4 e7e5 g1f3","clocks":[3723.5,null,59],"evals":[29,null,"#-3"]})"
        "\n");
}

TEST_CASE("a run of zero bytes, as a crash leaves in a file, does not make it binary") {
  CHECK(gist("[A \"1\"]\n1. e4 1-0\n" + std::string(200, '\0') + "[A \"2\"]\n1. d4 *") == "e2e4 1-0|d2d4 *|");
}

TEST_CASE("From Position is standard chess") {
  CHECK(gist("[Variant \"From Position\"]\n[FEN \"4k3/8/8/8/8/8/8/4K2R w K - 0 1\"]\n1. O-O *") == "e1g1 *|");
}

TEST_CASE("a chunk does not end between a side's letter and its move number") {
  std::string text;
  for (int game = 0; game < 20; ++game) text += "W1.e4 B1.e5 W2.Nf3\n";
  const ReadGames read = read_all(text + std::string(1 << 16, ' ') + "\n" + text + text, 50);
  CHECK(read.games.size() == 60);
  CHECK(read.rejects.empty());
}

TEST_CASE("a chunk does not end inside a bracket") {
  std::string text = "[Event \"a\"]\n*\n";
  for (int game = 0; game < 20; ++game) text += "1. e4 [b[pgn]\n";
  CHECK(read_all(text, 30) == read_all(text));
}

TEST_CASE("a game that its tags reject is skipped unread, and ends where it would have") {
  const auto is_b = [](const Game& game) { return game.white == "b"; };
  for (const std::string moves : {"1. Ke8 1-0", "1. e4 {1-0\n[White \"b\"]\n} 1-0", "1. e4 (1. d4 0-1\n) e5",
                                  "1. e4 ; 1-0\ne5 *", "1. e4\n% 1-0\ne5 1/2-1/2"}) {
    CAPTURE(moves);
    const ReadGames read =
        read_all("[White \"a\"]\n" + moves + "\n[White \"b\"]\n1. d4 0-1\n", std::string::npos, is_b);
    CHECK(read.jsonl() == R"({"white":"b","result":"0-1","moves":"d2d4"})"
                          "\n");
    CHECK(read.rejects.empty());
  }
}

}  // namespace
}  // namespace plypipe::inline formats
