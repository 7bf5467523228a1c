#include <doctest/doctest.h>
#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/testing.hpp"
#include "games/moves.hpp"
#include "games/time_control.hpp"
#include "games/values.hpp"

namespace plypipe::inline formats {
namespace {

constexpr std::string_view kAfterE4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1";

Game only_game(const std::string& text) {
  const ReadGames read = read_all(text, std::string::npos, {}, kWholeGame);
  REQUIRE_MESSAGE(read.rejects.empty(), join(read.rejects, "; "));
  REQUIRE(read.games.size() == 1);
  return read.games[0];
}

std::string cause_of(const std::string& text) { return join(read_all(text).rejects, "; "); }

// One word for each record, after a check that no boundary between chunks changes any.
template <class Word>
std::string words_of(const std::string& text, const Word& word) {
  const ReadGames read = read_all(text);
  for (const std::size_t step : {7, 101}) CHECK(read_all(text, step) == read);
  std::vector<std::string> words;
  words.reserve(read.games.size());
  for (const Game& game : read.games) words.push_back(word(game));
  return join(words, " ") + std::string(read.rejects.size(), '!');
}

std::string eval_text(std::optional<Eval> eval) {
  return eval ? fmt::format("{}{}", eval->is_mate() ? "#" : "", eval->for_white) : "-";
}

std::string labels_of(const std::string& text) {
  return words_of(text, [](const Game& game) {
    return eval_text(game.position_eval) + (game.result == Result::Unknown ? "" : ":") +
           std::string(game.result == Result::Unknown ? "" : result_text(game.result));
  });
}

std::string lengths_of(const std::string& text) {
  return words_of(text, [](const Game& game) { return std::to_string(game.moves.size()); });
}

std::string evals_of(const std::string& text) {
  std::vector<std::string> words;
  for (const auto& eval : only_game(text).evals) words.push_back(eval_text(eval));
  return join(words, " ");
}

std::string spent_in(const std::string& tags, const std::string& moves, const std::string& clocks) {
  const Game game =
      only_game(fmt::format(R"({{"tags":{{{}}},"moves":"{}","clocks":[{}]}})", tags, moves, clocks));
  std::vector<std::string> words;
  for (std::size_t i = 2; i < game.moves.size(); ++i)
    words.push_back(seconds_spent(game, i) ? fmt::format("{}", *seconds_spent(game, i)) : "-");
  return join(words, " ");
}

std::string lines_with(std::string_view header, std::string_view pattern, std::string_view values) {
  std::string text(header);
  for (const std::string_view value : split_words(values))
    text += fmt::format(fmt::runtime(pattern), kAfterE4, value) + '\n';
  return text;
}

std::string times(int count, const std::string& text) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST_CASE("a user's own key passes through whatever else a record has") {
  for (const std::string others : {R"("result":"1-0")", R"("white_rating":1500)", R"("winner":"white")",
                                   R"("players":{"white":{"rating":1500}},"lastMoveAt":1)"}) {
    const Game game = only_game(R"({"moves":"e4","note":[1],)" + others + "}");
    CHECK(game.other_json == R"(,"note":[1])");
    CHECK(game.tag("note").empty());
  }
  CHECK(only_game(R"({"movetext":"e4","result":"1-0","note":"x"})").tag("note") == "x");
  CHECK(words_of("moves,depth,ply,speed\ne4 e5,1,2,3\n",
                 [](const Game& game) { return std::to_string(game.tags.size()); }) == "3");
}

TEST_CASE("records of several sources may follow each other") {
  const std::string theirs = R"({"fen":"4k3/8/8/8/8/8/8/R3K3 b - -","eval":0.5})"
                             "\n";
  const std::string ours = R"({"result":"*","fen":"4k3/8/8/8/8/8/8/R3K3 b - - 0 1","moves":"","eval":7})"
                           "\n";
  CHECK(labels_of(theirs + ours + theirs) == "50 7 50");
}

TEST_CASE("a column of scores has one unit") {
  CHECK(labels_of(lines_with("fen;eval\n", "{};{}", "0,24 -1.37E+00 1,234")) == "24 -137!");
  CHECK(labels_of(lines_with("fen,cp\n", "{},{}", "0.24 1 -1.37")) == "24 100 -137");
  CHECK(labels_of(lines_with("fen,cp\n", "{},{}", "24.5 100 -137")) == "25 100 -137");
  CHECK(labels_of(lines_with("", R"({{"fen":"{}","cp":{}}})", "1 0.24")) == "100 24");
  CHECK(labels_of(lines_with("", "{},{}", "5.00 0.31")) == "500 31");
  CHECK(cause_of(lines_with("fen,cp\n", "{},{}", times(1200, "3 ") + "0.24")).find("may be in pawns") !=
        std::string::npos);
}

TEST_CASE("results are no evals") {
  CHECK(labels_of(lines_with("", "{}; {}; id x", "1.0 0.5 0.0")) == "-:1-0 -:1/2-1/2 -:0-1");
  CHECK(labels_of(lines_with("", "{}; {}", "1.0 0.5 0.7")) == "100 50 70");
  CHECK(labels_of(lines_with("fen,score\n", "{},{}", times(4, "1 0 "))) == trim(times(4, "-:1-0 -:0-1 ")));
  CHECK(labels_of(lines_with("fen,score\n", "{},{}", times(3, "1 0 -1 "))) == trim(times(9, "- ")));
  CHECK(labels_of(lines_with("fen,score\n", "{},{}", times(9, "0 "))) == trim(times(9, "0 ")));
}

TEST_CASE("the material shows for which side a table's evals are") {
  const auto rows = [](int count, int for_black) {
    return "fen,eval\n" +
           times(count,
                 fmt::format("4k3/8/8/8/8/8/8/R3K3 w - -,500\n4k3/8/8/8/8/8/8/R3K3 b - -,{}\n", for_black));
  };
  CHECK(labels_of(rows(8, 480)) == trim(times(8, "500 480 ")));
  CHECK(labels_of(rows(8, -480)) == trim(times(8, "500 480 ")));
  CHECK(labels_of(rows(4, -480)) == trim(times(4, "500 - ")));
}

TEST_CASE("of Lichess's flat evals, the best line of the deepest search counts") {
  const std::string mate = "6k1/5ppp/8/8/8/r7/5PPP/3R2K1 w - -";
  const std::string csv =
      fmt::format("{0},c7c5,30,18,\n{0},e7e5,40,21,\n{0},f7f6,40,90,\n{1},d1d8,50,,1\n{1},d1a1 a3a1,50,,-1\n",
                  kAfterE4, mate);
  CHECK(labels_of("FEN, Line, Depth, cp, mate\n" + times(300, csv)) == trim(times(300, "21 #1 ")));
  const std::string json = fmt::format(R"({{"fen":"{0}","line":"e7e5","depth":40,"cp":21}}
{{"fen":"{1}","line":"d1d8","depth":50,"mate":1}}
{{"fen":"{1}","line":"h2h3","depth":50,"cp":0}}
)",
                                       kAfterE4, mate);
  CHECK(labels_of(times(9, json)) == trim(times(9, "21 #1 ")));
}

TEST_CASE("one row for each move") {
  CHECK(lengths_of("game_id,move_number,move\na,1,e4\na,1,e5\na,2,Nf3\nb,1,d4\n") == "3 1");
  CHECK(lengths_of("id,san\na,e4\na,e5\nb,d4\n") == "2 1");
  CHECK(lengths_of("game,ply,uci\n" + times(3000, "1,1,e2e4\n1,2,e7e5\n1,3,g1f3\n2,1,d2d4\n2,2,d7d5\n")) ==
        trim(times(3000, "3 2 ")));
  CHECK(lengths_of(times(5, R"({"ply":0,"san":"e4"})"
                            "\n"
                            R"({"ply":1,"san":"e5"})"
                            "\n"
                            R"({"ply":2,"san":"f4"})"
                            "\n")) == "3 3 3 3 3");
  CHECK(cause_of("id,ply,san\na,1,e4\na,2,e5\na,5,Nf3\n") ==
        "4: the rows of the game's earlier moves are missing");
  CHECK(only_game(fmt::format("id,ply,fen,san\na,1,{},e4\na,2,8/8/8/8/8/8/8/8 w - -,e5\n", kAfterE4))
            .start.is_standard_start());
  CHECK(lengths_of("id,ply,moves\na,2,e4 e5\na,3,d4 d5 c4\n") == "2 3");
}

TEST_CASE("a column of FENs may have any name, and ratings beside it are the mover's") {
  const Game game =
      only_game(fmt::format("board,move,active_elo,opponent_elo\n{},c7c5,1500,1540\n", kAfterE4));
  CHECK(
      (game.is_position && game.best_moves.size() == 1 && game.black_elo == 1500 && game.white_elo == 1540));
  CHECK(labels_of(lines_with("", R"({{"state":"{}","eval":{}}})", "3 4")) == "3 4");
  CHECK(only_game(fmt::format("from,moves\n{},e5 Nf3\n", kAfterE4)).start.mover() == Black);
  CHECK(only_game(fmt::format("after_one,moves\n{},e4 e5\n", kAfterE4)).tag("after_one") == kAfterE4);
  CHECK_FALSE(only_game(fmt::format("fen,move,rating\n{},c7c5,1500\n", kAfterE4)).black_elo);
}

TEST_CASE("JSON by column, by index and inside a wrapper") {
  for (const char* text :
       {R"({"moves":{"7":"e4 e5","3":"d4"},"winner":{"3":"black","7":"white"}})",
        R"({"moves":["e4 e5","d4"],"winner":["white","black"]})",
        R"({"columns":["moves","winner"],"index":[0,1],"data":[["e4 e5","white"],["d4","black"]]})",
        R"({"0":{"moves":"e4 e5","winner":"white"},"1":{"moves":"d4","winner":"black"}})",
        R"({"n":2,"data":{"items":[{"pgn":"e4 e5 1-0"},{"pgn":"d4 0-1"}]},"next":null})",
        R"({"games":[{"pgn":"e4 e5 1-0"},{"pgn":"d4 0-1"}],"count":2,"more":{"a":"]"}})",
        R"({"page":1,"list":[{"pgn":"e4 e5 1-0"}]}
{"page":2,"list":[{"pgn":"d4 0-1"}]})"}) {
    CAPTURE(text);
    CHECK(words_of(text, [](const Game& game) {
            return fmt::format("{}:{}", game.moves.size(), result_text(game.result));
          }) == "2:1-0 1:0-1");
  }
  CHECK(lengths_of(R"({"moves":["e4","e5"],"clocks":[1,2]})") == "2");
}

TEST_CASE("a puzzle has its own id, and its rating is no player's") {
  const Game api =
      only_game(R"({"game":{"id":"aaaaaaaa","pgn":"e4 e5 Bc4 Nc6 Qh5 Nf6","clock":"3+2"},)"
                R"("puzzle":{"id":"Ab1Cd","rating":700,"solution":["h5f7"],"themes":["mateIn1","short"]}})");
  const Game row = only_game(
      "PuzzleId,FEN,Moves,Rating,color,Themes,GameUrl\nAb1Cd,r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/"
      "RNB1K1NR "
      "b KQkq - 3 3,g8f6 h5f7,700,white,mateIn1 short,https://lichess.org/aaaaaaaa#6\n");
  CHECK(hash_of_play(api) == hash_of_play(row));
  for (const Game& puzzle : {api, row}) {
    CHECK((puzzle.id == "Ab1Cd" && puzzle.tag("Rating") == "700" && puzzle.tag("Themes") == "mateIn1 short"));
    CHECK((!puzzle.white_elo && !puzzle.black_elo));
  }
}

TEST_CASE("EPD's mates and notes") {
  CHECK(
      labels_of(
          "6k1/5ppp/8/8/8/r7/5PPP/3R2K1 w - - bm #1; 00:00;\n3r2k1/5ppp/R7/8/8/8/5PPP/6K1 b - - bm Rd1 #1;\n"
          "k7/8/2K5/8/8/8/8/7R w - - ce 32764;\n") == "#1 #-1 #2");
  CHECK(only_game("k7/8/2K5/8/8/8/8/7R w - - bm #2; 00:07;").tag("Note") == "00:07");
}

TEST_CASE("Stockfish's plain format is for the mover") {
  const auto entry = [](int score, int result) {
    return fmt::format("fen {}\r\nmove c7c5\r\nscore {}\r\nply 1\r\nresult {}\r\ne\r\n", kAfterE4, score,
                       result);
  };
  CHECK(labels_of(entry(-36, -1) + entry(31997, 1) + entry(-9998, 0) + entry(32002, 0)) ==
        "36:1-0 #-2:0-1 #2:1/2-1/2 -:1/2-1/2");
  CHECK(cause_of(entry(1, 1).substr(0, 80) + "\n" + entry(1, 1)).starts_with("1: "));
}

TEST_CASE("the whole column shows which number is the day") {
  const auto dates = [](const std::string& cells) {
    return words_of(lines_with("date,moves\n", "{1},e4", cells),
                    [](const Game& game) { return game.date.empty() ? "-" : game.date; });
  };
  CHECK(dates("25/02/2024 01/03/2024") == "2024.02.25 2024.03.01");
  CHECK(dates("03.01.2024 02.25.2024") == "2024.03.01 2024.02.25");
  CHECK(dates("03.01.2024 02.25.2024 25.02.2024") == "- 2024.02.25 2024.02.25");
  CHECK(dates("03/01/2024 03.01.2024") == "- 2024.01.03");
  CHECK(read_all("date,moves\n" + times(6000, "01/03/2024,e4\n") + "13/03/2024,e4\n").games.at(0).date ==
        "2024.03.01");
  CHECK(read_all(R"({"date":"01/03/2024","moves":"e4"})"
                 "\n"
                 R"({"date":"01/13/2024","moves":"e4"})")
            .games.at(0)
            .date == "2024.01.03");
}

TEST_CASE("a month may have its name") {
  for (const char* text : {"Sep 22, 2019", "22 September 2019", "22-Sep-2019", "2019-Sep-22",
                           "Sept. 22nd, 2019", "Sun, 22 Sep 2019 10:00:00 GMT"})
    CHECK(parse_date(text) == "2019.09.22");
  CHECK(parse_date("May 1997") == "1997.05.??");
  for (const char* text : {"22-Sep-19", "Feb 30, 2019", "3-11 May 1997", "May-June 1997"})
    CHECK(parse_date(text).empty());
}

TEST_CASE("an id may be in another tag, or in a link to an analysis") {
  for (const std::string tag :
       {R"(LichessURL "https://lichess.org/Ab3dEf7h")", R"(Site "lichess.org/Ab3dEf7h/black#12")",
        R"(GameUrl "https://lichess.org/Ab3dEf7hWXYZ")",
        R"(URL "https://lichess.org/game/export/Ab3dEf7h?evals=1")"})
    CHECK(only_game("[" + tag + "]\n1. e4 *").id == "Ab3dEf7h");
  for (const std::string path : {"game/live/123", "analysis/game/live/123?tab=review",
                                 "analysis/game/daily/123/analysis", "daily/game/123"})
    CHECK(only_game("[Link \"https://www.chess.com/" + path + "\"]\n1. e4 *").id == "123");
  for (const std::string path : {"analysis", "study/Ab3dEf7h", "training/Ab1Cd"})
    CHECK(only_game("[Site \"https://lichess.org/" + path + "\"]\n1. e4 *").id.empty());
  CHECK(only_game(R"({"moves":"e4","url":"https://lichess.org/Ab3dEf7h"})").id == "Ab3dEf7h");
}

TEST_CASE("scores in comments are the mover's for a runner, and otherwise as their signs show") {
  const auto game = [](std::string_view tags, std::string_view scores, std::string_view rest) {
    std::string text = fmt::format("[White \"a\"]{}\n", tags);
    const auto moves = split_words("e4 e5 Nf3 Nc6");
    for (std::size_t i = 0; i < moves.size(); ++i)
      text += fmt::format("{} {{{}{}}} ", moves[i], split_words(scores)[i], rest);
    return text + "*";
  };
  CHECK(evals_of(game("", "+1.10 +1.20 +1.10 +1.20", "/9 0.100s")) == "110 -120 110 -120");
  CHECK(evals_of(game("[GameDuration \"00:00:06\"]", "+1.10 +1.20 +1.10 +1.20", "/9 12s")) ==
        "110 -120 110 -120");
  CHECK(evals_of(game("", "+1.10 +1.20 +1.10 +1.20", "/9 12s")) == "110 120 110 120");
  CHECK(evals_of(game("", "+0.30 -0.45 +0.40 -0.42", "")) == "30 45 40 42");
  CHECK(evals_of(game("", "+0.30 +0.45 +0.40 +0.42", "")) == "30 - 40 -");
  CHECK(evals_of("e4 {d=9, tl=00:29:31, wv=0.35,} e5 {d=9, mt=5, wv=-M5, R50=50,} Nf3 *") == "35 #-2 -");
}

TEST_CASE("a profile belongs to the plies that its length shows") {
  const auto cropped = [](std::string_view profile) {
    return fmt::format(
        "[FEN \"r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3\"]\n{{[%evp {}]}} 3. Nc3 "
        "Nf6 *",
        profile);
  };
  CHECK(evals_of(cropped("0,6,15,31,33,24,29,-12,5")) == "-12 5");
  CHECK(evals_of(cropped("0,2,29,-12,5")) == "-12 5");
  CHECK(evals_of(cropped("0,7,15,31,33,24,29,-12,5,9")).empty());
}

TEST_CASE("time controls as people write them") {
  for (const auto& [text, seconds] :
       std::vector<std::pair<std::string, std::string>>{{"G/90", "5400"},
                                                        {"G/90;d5", "5400d5"},
                                                        {"g/30 d/5", "1800d5"},
                                                        {"G90+30", "5400+30"},
                                                        {"G/90; inc30", "5400+30"},
                                                        {"40/90, SD/30; +30", "40/5400+30:1800+30"},
                                                        {"Game in 45, 5 sec delay", "2700d5"},
                                                        {"5|5", "300+5"},
                                                        {"2 | 1", "120+1"},
                                                        {"90'+30''", "5400+30"},
                                                        {"10 min", "600"},
                                                        {"15m+10s", "900+10"},
                                                        {"90 min + 30 min", ""},
                                                        {"1/move", ""},
                                                        {"Standard", ""}})
    CHECK_MESSAGE(spoken_to_seconds(text) == seconds, text);
  const Game game = only_game("[TimeControl \"G/90;d5\"]\ne4 *");
  CHECK((speed_of(game.time_control) == Speed::Classical && game.tag("TimeControlText") == "G/90;d5"));
  CHECK(speed_of("G/90") == Speed::Unknown);
}

TEST_CASE("a runner's time controls are in seconds, for each side its own") {
  const std::string moves = "\ne4 {+0.30/10 2.0s} e5 {-0.30/10 1.0s} Nf3 {+0.30/10 3.0s} *";
  const Game even = only_game("[TimeControl \"10+2\"]" + moves);
  CHECK((even.time_control == "10+2" && even.clocks.at(2) == ClockTime(9000)));
  CHECK(only_game("[TimeControl \"10+2\"][GameDuration \"00:00:06\"]\ne4 *").time_control == "10+2");
  const Game odds = only_game(R"([WhiteTimeControl "60+1"][BlackTimeControl "20+0.5"])" + moves);
  CHECK((odds.clocks.at(1) == ClockTime(19500) && odds.clocks.at(2) == ClockTime(57000)));
  CHECK(seconds_spent(odds, 2) == 3.0);
}

TEST_CASE("a daily game has no clocks, and keeps what stood for them") {
  const Game game = only_game("[TimeControl \"1/86400\"]\nd4 { [%clk 0:00:07] } d5 {[%clk 1:12:30.4]} *");
  CHECK(game.clocks.empty());
  CHECK(game.notes.at(0).comments.at(0) == "[%clk 0:00:07]");
  CHECK_FALSE(
      clock_before(only_game(R"({"time_control":"1/86400","moves":"d4 d5 c4","clocks":[1,2,3]})"), 2));
}

TEST_CASE("the time of a move is unknown where the clocks do not decide it") {
  const std::string moves = "d4 d5 c4 e6 Nc3 Nf6";
  CHECK(spent_in(R"("TimeControl":"300+0")", moves, "300,300,298,331,290,328") == "2 - 8 3");
  CHECK(spent_in(R"("TimeControl":"180+2")", moves, "90,180,89,181,89,178") == "1 1 0 5");
  CHECK(spent_in(R"("TimeControl":"60+2","Event":"Hourly Arena")", moves, "60,60,59,61,58,60") == "- 1 - 3");
  CHECK(spent_in(R"("TimeControl":"300d5")", moves, "300,300,300,290,299,290") == "- 15 6 -");
  CHECK(spent_in(R"("TimeControl":"2/600:300")", moves, "590,580,880,570,870,560") == "10 - 10 10");
  CHECK(spent_in("", moves, "300,300,298,297,290,280") == "- - - -");
  // On Lichess, whose first moves are free, a mate earns no increment.
  CHECK(spent_in(R"("TimeControl":"180+2")", "f3 e5 g4 Qh4", "180,180,181,179") == "1 1");
  CHECK(spent_in(R"("TimeControl":"180+2")", "f3 e5 g4 Qh4", "181,181,182,180") == "1 3");
}

TEST_CASE("the last comment may tell the ending") {
  const auto ending = [](const std::string& comment) {
    return ending_of(only_game("[White \"a\"]\ne4 e5 {" + comment + "} 1-0"));
  };
  CHECK(ending("Black forfeits on time") == Ending::TimeForfeit);
  CHECK(ending("+0.3/9 0.1s, Black loses\non time") == Ending::TimeForfeit);
  CHECK(ending("Black's connection stalls") == Ending::Abandoned);
  CHECK(ending("Black makes an illegal move: e7e4") == Ending::IllegalMove);
  CHECK(ending("Black nearly lost on time, and resigned") == Ending::Resignation);
}

TEST_CASE("a game that was lost by an illegal move counts, without that move") {
  for (const std::string text : {"[Termination \"illegal move\"]\n1. d4 e7e4 {0.00/1 0.000s} 1-0",
                                 "[Termination \"illegal move\"]\n1. d4 0000 1-0",
                                 "[White \"a\"]\n1. d4 e7e4 {Black makes an illegal move} 1-0"}) {
    const Game game = only_game(text);
    CHECK((game.moves.size() == 1 && game.result == Result::WhiteWins &&
           ending_of(game) == Ending::IllegalMove));
    CHECK_FALSE(game.tag("IllegalMove").empty());
  }
  for (const std::string moves : {"1. d4 e7e4 0-1", "1. d4 e7e4 2. c4 1-0"})
    CHECK(cause_of("[Termination \"illegal move\"]\n" + moves).starts_with("1: illegal move"));
}

TEST_CASE("a game is never guessed") {
  for (const std::string tags :
       {R"([FEN "?"][SetUp "1"])", R"([Variant "Chess960"])", R"([Variant "From Position"])"})
    CHECK(cause_of(tags + "\n1. e4 e5 *") == "1: the game has a start of its own, but no FEN");
  CHECK(cause_of("[White \"a\"]\n\n15. Nf3 Nf6 *") == "1: the game begins at move 15, but has no FEN");
  CHECK(only_game("[FEN \"?\"][SetUp \"0\"]\n1. e4 *").moves.size() == 1);
  for (const std::string cut : {"[Bla", "[", "[Black \"c", "[Black "})
    CHECK(lengths_of("[Event \"a\"]\n" + cut + "[White \"b\"]\n1. e4 1-0\n\n[Event \"b\"]\n1. d4 d5 *\n") ==
          "2!");
  CHECK(lengths_of("Pf3 Pf6 Pg1\n") == "3");
  CHECK(cause_of("e4 e5 Pf3 Pc6 Pc3 Pf6\n").find("--language") != std::string::npos);
  CHECK(lengths_of("Pe4 Pe5 Nf3\ne4 e5 Pf3\ne4 e5 Pf3\n") == "3!!");
}

}  // namespace
}  // namespace plypipe::inline formats
