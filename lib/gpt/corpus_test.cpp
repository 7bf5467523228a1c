#include "gpt/corpus.hpp"

#include <doctest/doctest.h>

#include "base/text.hpp"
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

}  // namespace
}  // namespace plypipe::gpt
