#include <doctest/doctest.h>

#include "formats/testing.hpp"
#include "games/game.hpp"
#include "games/values.hpp"

namespace plypipe::inline formats {
namespace {

TEST_CASE("a table as a spreadsheet saves it") {
  const ReadGames read = read_all(
      "\xEF\xBB\xBFMy games;;;;\r\n;;;;\r\nWinner; White Rating ;MOVES;opening_name;increment_code\r\n"
      "White;1.500;\"e4 e5\r\nNf3\";\"King's; "
      "\"\"Knight\"\"\";10+5\r\n;;;;\r\n\r\n;NaN;d4;;\r\nblue;1;e4;;\r\nwhite;1500\r\n");
  CHECK(
      read.jsonl() ==
      R"({"white_elo":1500,"result":"1-0","time_control":"600+5","moves":"e2e4 e7e5 g1f3","tags":{"Opening":"King's; \"Knight\""}})"
      "\n"
      R"({"result":"*","moves":"d2d4"})"
      "\n");
  CHECK(read.rejects == std::vector<std::string>{"9: 'blue' is not a result or a winner",
                                                 "10: the row has 2 cells, the header 5"});
}

TEST_CASE("a row of totals is not a game") {
  const ReadGames read = read_all("id,white_elo,result,moves\na,1500,*,\nTotal,1500,,\n");
  CHECK(read.games.size() == 1);
  CHECK(read.rejects == std::vector<std::string>{"3: the row has neither moves nor a result"});
}

TEST_CASE("values as data frames and web pages write them") {
  CHECK(read_all(R"({"white":"NaN\u00a0B","white_elo":NaN,"black_elo":"１５００","time_control":60.0,)"
                 R"("fen":"4k3/8/8/8/8/8/8/4K3 w – – 0 1","moves":"e1e2","clocks":["59.5"],"evals":[12.0]})")
            .jsonl() ==
        R"({"white":"NaN B","black_elo":1500,"result":"*","time_control":"60",)"
        R"("fen":"4k3/8/8/8/8/8/8/4K3 w - - 0 1","moves":"e1e2","clocks":[59.5],"evals":[12]})"
        "\n");
}

TEST_CASE("a quote that is never closed costs one row") {
  const ReadGames read = read_all("id,moves\na,\"e4 e5\nb,d4\nc,\"c4\"\n");
  CHECK(read.games.size() == 2);
  CHECK(read.rejects.size() == 1);
}

TEST_CASE("a table without moves is refused") {
  CHECK_THROWS_WITH(
      read_all("id,winner,white_rating\na,white,1500\n"),
      "memory: the table has no column named 'moves'; name the right one with --field moves=COLUMN");
}

TEST_CASE("JSON may be lines, an array, or pretty-printed") {
  const std::string expected = R"({"result":"*","moves":"e2e4","mine":{"a":[1,"}"]}})"
                               "\n"
                               R"({"result":"0-1","moves":"d2d4"})"
                               "\n";
  for (const char* text :
       {"{\"moves\":\"e4\",\"mine\":{\"a\":[1,\"}\"]}}\r\n\r\n{\"result\":\"0-1\",\"moves\":\"d2d4\",\"eco\":"
        "null}",
        "[{\"moves\":\"e4\",\"mine\":{\"a\":[1,\"}\"]}},{\"result\":\"0-1\",\"moves\":[\"d4\"]}]",
        "{\n \"moves\": \"e4\",\n \"mine\": {\"a\": [1, \"}\"]}\n}\n{\n \"result\": \"0-1\",\n \"moves\": "
        "\"d4\"\n}\n"})
    CHECK(read_all(text).jsonl() == expected);
}

TEST_CASE("a bad JSON record is named, and costs no other") {
  for (const auto& [record, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"moves":"e2e4","tags":{"a":)", "not valid JSON"},
           {R"({"moves":"e2)", "not valid JSON"},
           {"rubbish", "not valid JSON"},
           {R"({"white":"a"})", "the record has no \"moves\""},
           {R"({"moves":7})", "\"moves\" is not text"},
           {R"({"moves":"e2e4","result":"2-0"})", "'2-0' is not a result"},
           {R"({"moves":"e2e4","evals":[1,2]})", "\"evals\" needs one entry"},
           {R"({"moves":"e2e4","clocks":["x"]})", "\"clocks\" holds 'x'"},
           {R"({"moves":"e2e5"})", "illegal move"}}) {
    const ReadGames read = read_all(record + "\n{\"moves\":\"d2d4\"}\n");
    CHECK(read.games.size() == 1);
    REQUIRE(read.rejects.size() == 1);
    CHECK(read.rejects[0].starts_with("1: " + cause));
  }
}

TEST_CASE("a Lichess record gives its clocks, evals and details") {
  CHECK(
      read_all(
          R"({"id":"abcdefgh","createdAt":1600000000000,"status":"outoftime","winner":"black","moves":"e4 e5","clocks":[6003,5950,100],)"
          R"("players":{"white":{"user":{"name":"A","title":"BOT"},"rating":1500},"black":{"aiLevel":3}},"analysis":[{"mate":-2}],)"
          R"("clock":{"initial":60,"increment":1}})")
          .jsonl() ==
      R"({"id":"abcdefgh","white":"A","black":"lichess AI level 3","white_elo":1500,"result":"0-1","date":"2020.09.13","time_control":"60+1",)"
      R"("termination":"Time forfeit","moves":"e2e4 e7e5","clocks":[60.03,59.5],"evals":["#-2",null],)"
      R"("tags":{"UTCTime":"12:26:40","WhiteTitle":"BOT","Status":"outoftime"}})"
      "\n");
}

TEST_CASE("ratings") {
  for (const char* text :
       {"1500", " 1500? ", "1500.0", "1500,0", "1,500", "1.500", "1 500", "1,500.00", "1.5E+03"})
    CHECK(parse_rating(text) == 1500);
  for (const char* text : {"", "0", "?", "-", "-1500", "unrated", "nan", "inf", "15000"})
    CHECK_FALSE(parse_rating(text));
}

TEST_CASE("dates, and no guess between day and month") {
  for (const char* text : {"2022.09.17", "2022-9-17", "2022/09/17 10:00", "2022-09-17T10:00:00Z", "20220917",
                           "17.09.2022", "9/17/2022", "17/09/2022"})
    CHECK(parse_date(text) == "2022.09.17");
  CHECK(parse_date("1858") == "1858.??.??");
  CHECK(parse_date("1858.10.??") == "1858.10.??");
  for (const char* text : {"01/02/2024", "2022.13.01", "????.??.??", "spring", ""})
    CHECK(parse_date(text).empty());
  CHECK(read_all("[Date \"01/02/2024\"]\n*").games.at(0).tag("Date") == "01/02/2024");
}

TEST_CASE("speed classes change where Lichess's do") {
  CHECK(speed_of("15+0") == Speed::UltraBullet);
  CHECK(speed_of("120+1") == Speed::Bullet);
  CHECK(speed_of("180") == Speed::Blitz);
  CHECK(speed_of("300+4") == Speed::Blitz);
  CHECK(speed_of("480+0") == Speed::Rapid);
  CHECK(speed_of("40/7200:3600") == Speed::Classical);
  CHECK(speed_of("1/86400") == Speed::Correspondence);
  CHECK(speed_of("") == Speed::Unknown);
}

TEST_CASE("endings come from the board before the tags") {
  const auto ending = [](const std::string& pgn) { return ending_of(read_all(pgn).games.at(0)); };
  CHECK(ending("[Termination \"Time forfeit\"] 1. f3 e5 2. g4 Qh4 0-1") == Ending::Checkmate);
  CHECK(ending("[Termination \"timekeeper won by resignation\"] 1. e4 1-0") == Ending::Resignation);
  CHECK(ending("[Termination \"a won on time\"] 1. e4 1-0") == Ending::TimeForfeit);
  CHECK(ending("1. e4 1/2-1/2") == Ending::Agreement);
  CHECK(ending("1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 1/2-1/2") == Ending::Repetition);
  CHECK(ending("1. e4 *") == Ending::Unfinished);
}

}  // namespace
}  // namespace plypipe::inline formats
