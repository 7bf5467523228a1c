#include <doctest/doctest.h>

#include <cmath>

#include "base/error.hpp"
#include "chess/move_text.hpp"
#include "gpt/corpus.hpp"
#include "gpt/prompt.hpp"
#include "gpt/sampling.hpp"

namespace plypipe {
namespace {

using doctest::Approx;

Lexicon lexicon_of(const std::string& lines) {
  Corpus corpus(std::nullopt);
  corpus.read(Input(memory_source(lines)));
  TrainingData data(0);
  return corpus.pour_into(data, Log::silent());
}

std::string words(const Lexicon& lexicon, const std::vector<TokenId>& tokens) {
  std::string text;
  for (const TokenId token : tokens) text += (text.empty() ? "" : " ") + lexicon.vocabulary.text(token);
  return text;
}

TEST_CASE("a prompt takes chosen conditions, then the game's, then the commonest, but never its result") {
  const Lexicon lexicon = lexicon_of(
      "<white:900> <black:800> <result:0-1> e4\n<white:1500> <black:800> <result:0-1> d4\n"
      "<white:1500> <black:700> <result:1-0> d4\n");
  const Move e4 = find_move(Position(), "e4"), a3 = find_move(Position(), "a3");
  Prompt prompt(lexicon);
  CHECK(prompt.depends_on_mover());
  CHECK(words(lexicon, prompt.tokens({}, nullptr)) == "<bos> <white:1500> <black:800> <result:1-0>");
  const Game record{.white_elo = 2050, .result = Result::Draw};
  CHECK(words(lexicon, prompt.tokens({e4}, &record)) == "<bos> <white:2000> <black:unknown> <result:0-1> e4");
  prompt.choose_conditions("<white:1200>");
  CHECK_THROWS_AS(prompt.choose_conditions("<white:100> <speed:blitz>"), Error);
  CHECK_THROWS_AS(prompt.choose_conditions("e4"), Error);
  CHECK(words(lexicon, prompt.tokens({a3}, &record)) ==
        "<bos> <white:1200> <black:unknown> <result:0-1> <unk>");
}

TEST_CASE("moves that the vocabulary lacks share the unknown token") {
  const Lexicon lexicon = lexicon_of("e4\n");
  std::vector<float> logits(lexicon.vocabulary.size());
  logits.back() = 5;
  logits[index_of(*lexicon.special.unknown)] = 1;
  const Move moves[] = {find_move(Position(), "a3"), find_move(Position(), "e4"),
                        find_move(Position(), "Nf3")};
  const auto found = move_logits(lexicon, Position(), moves, logits);
  CHECK(found[1] == 5);
  CHECK(std::exp(found[0]) + std::exp(found[2]) == Approx(std::exp(1)));
}

TEST_CASE("draws follow the temperature") {
  const float logits[] = {0, std::log(3.0F), -HUGE_VALF};
  Random random(Seed{1});
  for (const auto& [temperature, share] : {std::pair{0.0, 1.0}, {0.5, 0.9}, {1.0, 0.75}}) {
    double counts[3] = {};
    for (int i = 0; i < 5000; ++i) ++counts[draw(logits, temperature, random)];
    CHECK(counts[1] / 5000 == Approx(share).epsilon(0.02));
    CHECK(counts[2] == 0);
  }
}

TEST_CASE("without the mask each try takes a new move token, and the last stands") {
  const Lexicon lexicon = lexicon_of("e4 e5 Qh5\n");
  std::vector<float> logits(lexicon.vocabulary.size());
  float logit = 0;
  for (const char* word : {"e4", "e5", "Qh5", "<eos>"})
    logits[index_of(*lexicon.vocabulary.find(word))] = ++logit;
  Random random(Seed{1});
  const auto drawn = [&](int tries) {
    return words(lexicon, {draw_unmasked(lexicon, Position(), logits, 0, tries, random)});
  };
  CHECK(drawn(1) == "Qh5");
  CHECK(drawn(2) == "e5");
  CHECK(drawn(3) == "e4");
  CHECK(drawn(99) == "e4");
}

}  // namespace
}  // namespace plypipe
