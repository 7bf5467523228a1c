#include <doctest/doctest.h>

#include "formats/testing.hpp"

namespace plypipe::inline formats {
namespace {

std::string json_of(const std::string& text) {
  const ReadGames read = read_all(text);
  return read.rejects.empty() ? read.jsonl() : read.rejects[0];
}

TEST_CASE("one layout reads alike as CSV, as JSON Lines and as an array") {
  const std::string record =
      R"({"id":"g","winner":"black","increment_code":"10+5","white_rating":1500,"moves":"e4 e5","turns":2})";
  const std::string expected =
      R"({"id":"g","white_elo":1500,"result":"0-1","time_control":"600+5","moves":"e2e4 e7e5"})"
      "\n";
  CHECK(json_of(record + "\n") == expected);
  CHECK(json_of("[" + record + "]") == expected);
  CHECK(json_of("id,winner,increment_code,white_rating,moves,turns\ng,black,10+5,1500,e4 e5,2\n") ==
        expected);
}

TEST_CASE("a record of the Lichess API reads alike nested, flattened and as Python prints it") {
  const std::string expected =
      R"({"white":"O'B","white_elo":1500,"result":"1/2-1/2","date":"2020.09.13","time_control":"60+1","termination":"Time forfeit",)"
      R"("moves":"e2e4 e7e5","clocks":[60.03,59.5],"evals":[18,"#-2"],"tags":{"Status":"outoftime"}})"
      "\n";
  CHECK(
      json_of(
          R"({"createdAt":"2020-09-13T12:26:40Z","status":"outoftime","moves":"e4 e5","clocks":[6003,5950,100],"analysis":[{"eval":18},{"mate":-2}],)"
          R"("players":{"white":{"user":{"name":"O'B"},"rating":1500}},"clock":{"initial":60,"increment":1}})") ==
      expected);
  const std::string start =
      R"(2020-09-13 12:26:40+00:00,outoftime,e4 e5,"[6003, 5950, 100]","[{'eval': 18}, {'mate': -2}]",)";
  CHECK(json_of("createdAt,status,moves,clocks,analysis,players.white.user.name,players.white.rating,clock."
                "initial,clock.increment\n" +
                start + "O'B,1500.0,60.0,1.0\n") == expected);
  CHECK(
      json_of("createdAt,status,moves,clocks,analysis,players,clock\n" + start +
              R"("{'white': {'user': {'name': ""O'B""}, 'rating': 1500}}","{'initial': 60, 'increment': 1}")"
              "\n") == expected);
}

TEST_CASE("the content decides which column holds the moves, and in which form") {
  for (const std::string cell : {"1. e4 e5", ";1.e4 e5", "W1.e4 B1.e5", "\"['e4', 'e5']\"", "['e2e4' 'e7e5']",
                                 "\"[Move.from_uci('e2e4'), Move.from_uci('e7e5')]\""})
    CHECK(json_of("moves,pgn\n1," + cell + "\n") == R"({"result":"*","moves":"e2e4 e7e5"})"
                                                    "\n");
}

TEST_CASE("text where the moves should be is never an empty game") {
  for (const std::string cell : {"{lost}", "; see notes", "???", "%x", "42"})
    CHECK(read_all("result,moves\n1-0," + cell + "\n").games.empty());
  CHECK(read_all("result,moves\n1-0,\n0-1,[]\n").games.size() == 2);
}

TEST_CASE("a result may be given for each side, or for one player") {
  CHECK(json_of("white_result,black_result,moves\ntimeout,win,e4\n") ==
        R"({"result":"0-1","termination":"Time forfeit","moves":"e2e4"})"
        "\n");
  CHECK(json_of("player,color,rating,opponent,result,moves\nme,Black,1400,you,win,e4\n") ==
        R"({"white":"you","black":"me","black_elo":1400,"result":"0-1","moves":"e2e4"})"
        "\n");
  CHECK(json_of("result,moves\nwin,e4\n").find("--field color=COLUMN") != std::string::npos);
}

TEST_CASE("a FEN is the start, unless the moves end in it") {
  CHECK(json_of("fen,moves\nrnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -,e4\n") ==
        R"({"result":"*","moves":"e2e4"})"
        "\n");
  CHECK(json_of("fen,moves\n4k3/8/8/8/8/8/4P3/4K3 w - -,e4\n") ==
        R"({"result":"*","fen":"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1","moves":"e2e4"})"
        "\n");
}

TEST_CASE("our records survive pandas, and keep the keys that users add") {
  CHECK(
      json_of(
          R"({"white":null,"result":"1-0","chess960":1.0,"fen":NaN,"moves":"e2e4","evals":"[None]","tags.Round":"2"})")
          .starts_with(R"({"result":"1-0","chess960":true,)"));
  const std::string added =
      R"({"result":"*","moves":"e2e4","opening":"mine","status":"mate","score":1,"x":{"a":null}})"
      "\n";
  CHECK(json_of(added) == added);
}

TEST_CASE("the plain reader of our records agrees with the general one") {
  const std::string record =
      R"({"id":"a","white":"Müller","white_elo":1500,"result":"1-0","date":"2020.01.02","time_control":"90+30",)"
      R"("fen":"4k3/P7/8/8/8/8/8/4K2R w K - 0 1","moves":"a7a8q e8e7 e1g1","clocks":[59.25,null,3],"evals":[-5,"#-3",null],"tags":{"Event":"x"}})"
      "\n";
  CHECK(json_of(record) == record);
  CHECK(json_of("{ " + record.substr(1)) == record);
}

TEST_CASE("positions read alike in every layout") {
  const std::string fen = "4k3/8/8/8/8/8/8/R3K3 b - - 0 1";
  const std::string expected = R"({"result":"*","fen":")" + fen +
                               R"(","moves":"","eval":560})"
                               "\n";
  for (const std::string& text :
       {fen + " | 560", fen + ",+5.60", fen.substr(0, fen.size() - 3) + "ce -560;",
        "FEN,Evaluation\n" + fen + ",+560", "fen;score\n" + fen + ";5.6",
        R"({"fen":")" + fen + R"(","cp":560,"mate":null})",
        R"({"fen":")" + fen + R"(","evals":[{"pvs":[{"cp":1}],"depth":9},{"pvs":[{"cp":560}],"depth":30}]})",
        expected})
    CHECK(json_of(text + "\n") == expected);
  const ReadGames read =
      read_all("4k3/8/8/8/8/8/8/R3K3 w - - bm Ra8+ Ra7; id \"a; b\"; hmvc 7; fmvn 9; c9 \"1-0\";\n");
  CHECK(read.games.at(0).best_moves.size() == 2);
  for (const GameFormat format : {GameFormat::Jsonl, GameFormat::Pgn, GameFormat::Csv}) {
    std::string written(format_header(format));
    append_game(written, read.games.at(0), format);
    CHECK(
        json_of(written) ==
        R"({"id":"a; b","result":"1-0","fen":"4k3/8/8/8/8/8/8/R3K3 w - - 7 9","moves":"","eval":null,"tags":{"bm":"Ra8+ Ra7"}})"
        "\n");
  }
}

}  // namespace

}  // namespace plypipe::inline formats
