#include <doctest/doctest.h>

#include "formats/testing.hpp"

namespace plypipe::inline formats {
namespace {

// The record from its moves on, for a game whose first plies carry these comments.
std::string lists_of(const std::vector<std::string>& comments, const std::string& start = "") {
  constexpr std::array kMoves{"e4", "e5", "Nf3", "Nc6"};
  std::string text = "[White \"a\"]\n" + start;
  for (std::size_t ply = 0; ply < comments.size(); ++ply)
    text.append(kMoves[ply]).append(" {").append(comments[ply]).append("} ");
  const std::string json = read_all(text + "*\n").jsonl();
  const std::size_t after_moves = json.find('"', json.find("e2e4")) + 1;
  return json.substr(after_moves, json.size() - after_moves - 2);
}

std::string control_of(const std::string& tags, const std::string& moves = "e4") {
  return read_all(tags + "\n" + moves + " *\n").games.at(0).time_control;
}

TEST_CASE("an eval command shows its unit") {
  CHECK(lists_of({"[%eval -106,29]", "[%eval 0,16/12]", "[%eval 15]", "[%eval 32764,20]"}) ==
        R"(,"evals":[-106,16,1500,"#3"])");
  CHECK(lists_of({"", "[%eval 1.0]", "", ""}, "{[%evp 0,4,10,20,30,\n32767,-29997]} ") ==
        R"(,"evals":[20,100,null,"#-2"])");
}

TEST_CASE("a match runner's scores are the mover's, and its mates are in plies") {
  CHECK(lists_of({"+0.31/12 0.3s", "(Nf3) -0.25/13 4s", "+M5/20 0.1s", "-M4/20"}) ==
        R"(,"evals":[31,25,"#2","#2"])");
  CHECK(lists_of({"+0.00/1 0s", "+0.31 12/18 300 12345", "-1.20", "1/2 of all games"}) ==
        R"(,"evals":[null,-31,-120,null])");
  CHECK(lists_of({"+2.00/9", "+2.10/9", "+2.20/9", "+2.30/9"}) == R"(,"evals":[200,210,220,230])");
}

TEST_CASE("clocks follow from the time of each move") {
  CHECK(lists_of({"book", "book", "0.3s", "1.5s"}, "[TimeControl \"10+0.1\"]\n") ==
        R"(,"clocks":[null,null,9.8,8.6])");
  CHECK(lists_of({"[%emt 0:00:10]", "[%emt 0:00:20]", "[%emt 0:\n00:05]"}, "[TimeControl \"1/600:300\"]\n") ==
        R"(,"clocks":[890,880,885])");
  CHECK(lists_of({"+0.10/5 0.100s, tl=9.5s", "[%clkc 5950]"}) == R"(,"clocks":[9.5,59.5],"evals":[10,null])");
}

TEST_CASE("a time control is in minutes where its clocks or its increment show that") {
  CHECK(control_of(R"([TimeControl "90+30"])") == "5400+30");
  CHECK(control_of(R"([TimeControl "40/90+30:30+30"])") == "40/5400+30:1800+30");
  CHECK(control_of(R"([TimeControl "25 min + 10 sec"])") == "1500+10");
  CHECK(control_of(R"([TimeControl "10+0"])", "e4 {[%clk 0:09:58]}") == "600+0");
  CHECK(control_of(R"([TimeControl "90+30"])", "e4 {[%clk 0:01:58]}") == "90+30");
  CHECK(control_of(R"([Event "Rated Rapid game"][TimeControl "90+30"])") == "90+30");
  CHECK(control_of(R"([TimeControl "120+1"])") == "120+1");
}

TEST_CASE("piece letters of other languages") {
  for (const std::string moves : {"Sf3 Sc6 Lc4 De7 Tg1 Kd8", "Cf3 Cc6 Fc4 De7 Tg1 Rd8",
                                  "Cf3 Cc6 Ac4 De7 Tg1 Rd8", "Pf3 Pc6 Lc4 De7 Tg1 Kd8"})
    CHECK(read_all("e4 e5 " + moves + "\n").jsonl() ==
          R"({"result":"*","moves":"e2e4 e7e5 g1f3 b8c6 f1c4 d8e7 h1g1 e8d8"})"
          "\n");
  // Neither a mixture nor an English game with a wrong move is taken for another language.
  CHECK(read_all("e4 e5 Nf3 Sc6\ne4 e5 Re2\n").rejects.size() == 2);
}

}  // namespace

}  // namespace plypipe::inline formats
