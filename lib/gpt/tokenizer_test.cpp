#include "gpt/tokenizer.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "chess/move_text.hpp"
#include "gpt/corpus.hpp"
#include "gpt/prompt.hpp"
#include "io/testing.hpp"

namespace plypipe::gpt {
namespace {

using doctest::Contains;

// The training games as words, each followed by a bar. The input arrives three bytes at a time.
std::string games_in(const std::string& bytes, std::optional<MoveTokenizer> given = std::nullopt) {
  Corpus corpus(std::move(given));
  read_token_games(Input(memory_source(bytes, 3)), corpus.ids(),
                   [&](const auto& words) { corpus.add(words); });
  train::TrainingData data(0);
  const MoveTokenizer tokenizer = corpus.pour_into(data, Log::silent());
  std::string text;
  data.train().flush();
  data.train().each_record([&](std::string_view game) {
    for (std::size_t at = 0; at < game.size(); at += 2)
      text += tokenizer.vocabulary.text(load<tokens::TokenId>(&game[at])) + ' ';
    text += '|';
  });
  return text;
}

std::string ids(std::string_view words) {
  std::string bytes;
  for (const auto word : split_words(words)) bytes += bytes_of(*tokens::Vocabulary::uci().find(word));
  return bytes;
}

TEST_CASE("text and ids give the same games, each from begin to end") {
  const std::string expected = "<bos> e2e4 e7e5 <eos> |<bos> <speed:blitz> d2d4 <eos> |";
  CHECK(games_in("e2e4 e7e5\r\n\n<speed:rapid>\n<bos> <speed:blitz> d2d4 <eos>") == expected);
  CHECK(games_in(ids("<bos> e2e4 e7e5 <eos> <bos> <eos> <bos> <speed:blitz> d2d4 <eos>")) == expected);
}

TEST_CASE("a given vocabulary turns other moves into its unknown token") {
  const MoveTokenizer tokenizer(tokens::Vocabulary({"[UNK]", "e4", "Bb5"}), "v");
  CHECK(games_in("e4 d6 Bb5+\n", tokenizer) == "e4 [UNK] Bb5 |");
  CHECK_THROWS_WITH_AS(games_in("e2e4\n", tokenizer), Contains("no move in SAN"), Error);
  CHECK_THROWS_WITH_AS(games_in("<speed:blitz> e4\n", tokenizer), Contains("vocabulary lacks"), Error);
  CHECK_THROWS_WITH_AS(games_in("d4\n", MoveTokenizer(tokens::Vocabulary({"e4"}), "v")),
                       Contains("nor an unknown"), Error);
  CHECK_THROWS_WITH_AS(MoveTokenizer(tokens::Vocabulary({"the", "cat", "e4"}), "v"), Contains("chess move"),
                       Error);
}

TEST_CASE("bad tokens are refused with their place") {
  const std::pair<std::string, const char*> cases[] = {
      {"", "no moves"},
      {"e2e4\nhello\n", ":2: "},
      {"e2e4\ne4\n", "no move in UCI"},
      {"e4\ne2e4\n", "no move in SAN"},
      {"[Event \"?\"]\n", "through pgn2tokens"},
      {ids("<bos> e2e4 <eos> <bos> d2d4"), "cut off inside game 2"},
      {ids("<bos> e2e4 <eos>") + '\0', "cut off"},
      {ids("<bos> e2e4 e2e4 <eos>"), "--tokenizer"},
      {ids("<bos>") + "\xff\xff", "65535 is not in the vocabulary"}};
  for (const auto& bad : cases) CHECK_THROWS_WITH_AS(games_in(bad.first), Contains(bad.second), Error);
}

using doctest::Approx;

MoveTokenizer tokenizer_of(const std::string& lines) {
  Corpus corpus(std::nullopt);
  read_token_games(Input(memory_source(lines)), corpus.ids(), [&](const auto& game) { corpus.add(game); });
  train::TrainingData data(0);
  return corpus.pour_into(data, Log::silent());
}

std::string words(const MoveTokenizer& tokenizer, const std::vector<tokens::TokenId>& tokens) {
  std::string text;
  for (const tokens::TokenId token : tokens)
    text += (text.empty() ? "" : " ") + tokenizer.vocabulary.text(token);
  return text;
}

TEST_CASE("a prompt takes chosen conditions, then the game's, then the commonest, but never its result") {
  const MoveTokenizer tokenizer = tokenizer_of(
      "<white:900> <black:800> <result:0-1> e4\n<white:1500> <black:800> <result:0-1> d4\n"
      "<white:1500> <black:700> <result:1-0> d4\n");
  const Move e4 = find_move(Position(), "e4"), a3 = find_move(Position(), "a3");
  CHECK(prompt_depends_on_mover(tokenizer));
  CHECK(words(tokenizer, prompt(tokenizer, {}, {}, nullptr)) ==
        "<bos> <white:1500> <black:800> <result:1-0>");
  Game record;
  record.white_elo = 2050;
  record.result = win_for(White);
  CHECK(words(tokenizer, prompt(tokenizer, {&e4, 1}, {}, &record)) ==
        "<bos> <white:2000> <black:unknown> <result:0-1> e4");
  CHECK(words(tokenizer, prompt(tokenizer, {&a3, 1}, {.rating = 900, .words = "<white:1200>"}, &record)) ==
        "<bos> <white:1200> <black:900> <result:0-1> <unk>");
  CHECK_THROWS_AS(require_conditions(tokenizer, "<white:100> <speed:blitz>"), Error);
  CHECK_THROWS_AS(require_conditions(tokenizer, "e4"), Error);
}

TEST_CASE("moves that the vocabulary lacks share the unknown token") {
  const MoveTokenizer tokenizer = tokenizer_of("e4\n");
  std::vector<float> logits(tokenizer.vocabulary.size());
  logits.back() = 5;
  logits[index_of(*tokenizer.special.unknown)] = 1;
  const Move moves[] = {find_move(Position(), "a3"), find_move(Position(), "e4"),
                        find_move(Position(), "Nf3")};
  const auto found = move_logits(tokenizer, Position(), moves, logits);
  CHECK(found[1] == 5);
  CHECK(std::exp(found[0]) + std::exp(found[2]) == Approx(std::exp(1)));
}

TEST_CASE("draws follow the temperature") {
  const float logits[] = {0, std::log(3.0F), -HUGE_VALF};
  Random random(Seed{1});
  for (const auto& [temperature, share] : {std::pair{0.0, 1.0}, {0.5, 0.9}, {1.0, 0.75}}) {
    double counts[3] = {};
    for (int i = 0; i < 5000; ++i) ++counts[nn::draw(logits, temperature, random)];
    CHECK(counts[1] / 5000 == Approx(share).epsilon(0.02));
    CHECK(counts[2] == 0);
  }
}

TEST_CASE("without the mask each try takes a new move token, and the last stands") {
  const MoveTokenizer tokenizer = tokenizer_of("e4 e5 Qh5\n");
  std::vector<float> logits(tokenizer.vocabulary.size());
  float logit = 0;
  for (const char* word : {"e4", "e5", "Qh5", "<eos>"})
    logits[index_of(*tokenizer.vocabulary.find(word))] = ++logit;
  Random random(Seed{1});
  const auto drawn = [&](int tries) {
    return words(tokenizer, {draw_unmasked(tokenizer, Position(), logits, 0, tries, random)});
  };
  CHECK(drawn(1) == "Qh5");
  CHECK(drawn(2) == "e5");
  CHECK(drawn(3) == "e4");
  CHECK(drawn(99) == "e4");
}

}  // namespace
}  // namespace plypipe::gpt
