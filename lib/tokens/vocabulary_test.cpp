#include "tokens/vocabulary.hpp"

#include <doctest/doctest.h>

#include "base/error.hpp"
#include "chess/movegen.hpp"
#include "chess/notation.hpp"

namespace plypipe::tokens {
namespace {

TEST_CASE("the UCI vocabulary has the 1,968 moves, and the ids that were released") {
  CHECK(Vocabulary::uci().size() == reserved_tokens().size() + 1968);
  CHECK(load_tokenizer_json("testdata/tokens/uci-tokenizer-v1.json", Log::silent()).tokens() ==
        Vocabulary::uci().tokens());
}

TEST_CASE("a move's id is that of its text") {
  const Position position = parse_fen("r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6");
  for (const Move move : legal_moves(position))
    CHECK(Vocabulary::uci().text(uci_token(move)) == to_uci(move, false));
}

TEST_CASE("condition ids have the names that they stand for") {
  const Vocabulary& vocabulary = Vocabulary::uci();
  CHECK(vocabulary.text(rating_token(White, 1599)) == "<white:1500>");
  CHECK(vocabulary.text(rating_token(Black, 9000)) == "<black:3900>");
  CHECK(vocabulary.text(rating_token(Black, std::nullopt)) == "<black:unknown>");
  CHECK(vocabulary.text(speed_token(Speed::Correspondence)) == "<speed:correspondence>");
  CHECK(vocabulary.text(result_token(Result::Draw)) == "<result:1/2-1/2>");
}

TEST_CASE("a SAN vocabulary is sorted and survives tokenizer.json") {
  const Vocabulary vocabulary = Vocabulary::of_words({"e8=Q", "O-O", "<speed:blitz>", "Bb5+", "O-O"});
  const Vocabulary read = parse_tokenizer_json(to_tokenizer_json(vocabulary), "test");
  CHECK(read.tokens() == vocabulary.tokens());
  CHECK(std::vector(read.tokens().begin() + 144, read.tokens().end()) ==
        std::vector<std::string>{"Bb5+", "O-O", "e8=Q"});
  CHECK(read.notation() == Notation::San);
  CHECK(read.special().unknown == kUnknownToken);
}

TEST_CASE("a tokenizer that cannot be used is refused") {
  for (const char* json :
       {"", "[]", R"({"e4":70000})", R"({"e4":1,"e5":1})", R"({"model":{"vocab":[["e4",0.5]]}})"})
    CHECK_THROWS_AS(parse_tokenizer_json(json, "test"), Error);
}

}  // namespace
}  // namespace plypipe::tokens
