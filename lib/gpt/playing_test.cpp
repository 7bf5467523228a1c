#include <doctest/doctest.h>

#include <cmath>

#include "base/error.hpp"
#include "chess/move_text.hpp"
#include "gpt/corpus.hpp"
#include "gpt/predictor.hpp"
#include "gpt/tokenizer.hpp"
#include "io/testing.hpp"

namespace plypipe::gpt {
namespace {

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
  Prompt prompt(tokenizer);
  CHECK(prompt.depends_on_mover());
  CHECK(words(tokenizer, prompt.tokens({}, nullptr)) == "<bos> <white:1500> <black:800> <result:1-0>");
  const engine::GameContext record{.ratings = {2050}};
  CHECK(words(tokenizer, prompt.tokens({e4}, &record)) ==
        "<bos> <white:2000> <black:unknown> <result:0-1> e4");
  prompt.choose_conditions("<white:1200>");
  CHECK_THROWS_AS(prompt.choose_conditions("<white:100> <speed:blitz>"), Error);
  CHECK_THROWS_AS(prompt.choose_conditions("e4"), Error);
  CHECK(words(tokenizer, prompt.tokens({a3}, &record)) ==
        "<bos> <white:1200> <black:unknown> <result:0-1> <unk>");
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
