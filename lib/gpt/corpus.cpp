#include "gpt/corpus.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "chess/move_text.hpp"
#include "tokens/reader.hpp"

namespace plypipe::gpt {
namespace {

constexpr std::size_t kMostWords = 65'000;  // With the reserved tokens, ids still fit in 16 bits.

std::string_view name_of(tokens::Notation notation) {
  return std::array{"UCI", "SAN", "piece notation"}[static_cast<std::size_t>(notation)];
}

}  // namespace

void Corpus::add(const tokens::Words& game) {
  record_.clear();
  bool has_moves = false;
  for (const std::string_view text : game) {
    const std::uint16_t number = number_of(text);
    ++words_[number].count;
    has_moves |= words_[number].is_move;
    record_ += bytes_of(number);
  }
  if (has_moves) games_.add(record_);
}

std::uint16_t Corpus::number_of(std::string_view text) {
  if (const auto known = numbers_.find(text)) return static_cast<std::uint16_t>(*known);
  const bool is_move = parse_move(text).has_value();
  admit(text, is_move);
  words_.push_back({std::string(text), is_move, hash_bytes(text)});
  return static_cast<std::uint16_t>(numbers_.add(text));
}

void Corpus::admit(std::string_view text, bool is_move) {
  if (words_.size() == kMostWords)
    throw Error(fmt::format("there are more than {} different tokens", kMostWords));
  if (given_ && given_->vocabulary.find(text)) return;
  const bool is_ours = tokens::Vocabulary::uci().find(text).has_value();
  if (!is_move && !is_ours)
    throw Error(excerpt(text) + " is not a token; pipe games through pgn2tokens first");
  if (!is_move && given_) throw Error("the vocabulary lacks " + excerpt(text));
  if (!is_move) return;

  if (given_) notation_ = given_->notation;
  // Now and then SAN needs both the file and the rank.
  const bool lettered = notation_ != tokens::Notation::San && tokens::Vocabulary::pieces().find(text);
  const auto notation = is_ours    ? tokens::Notation::Uci
                        : lettered ? tokens::Notation::Piece
                                   : tokens::Notation::San;
  if (!notation_) notation_ = notation;
  if (notation != *notation_)
    throw Error(fmt::format("{} is no move in {}, the notation of {}; give pgn2tokens --notation {}",
                            excerpt(text), name_of(*notation_),
                            given_ ? "the vocabulary" : "the moves before it",
                            tokens::kNotationNames[static_cast<std::size_t>(*notation_)]));
  if (given_ && !given_->special.unknown && !given_->find_move(text))
    throw Error("the vocabulary has neither " + excerpt(text) + " nor an unknown token");
}

MoveTokenizer Corpus::make_tokenizer() const {
  if (given_) return *given_;
  if (const auto* fixed = tokens::Vocabulary::fixed(notation_.value_or(tokens::Notation::San)))
    return {*fixed, "the input"};
  std::vector<std::string> texts;
  texts.reserve(words_.size());
  for (const Word& word : words_) texts.push_back(word.text);
  return {tokens::Vocabulary::of_words(std::move(texts)), "the input"};
}

std::vector<tokens::TokenId> Corpus::commonest_conditions(const MoveTokenizer& tokenizer) const {
  std::vector<const Word*> commonest;
  for (const Word& word : words_) {
    const std::string_view kind = tokens::condition_kind(word.text);
    if (kind.empty()) continue;
    const auto rival = std::find_if(commonest.begin(), commonest.end(),
                                    [kind](const Word* other) { return other->text.starts_with(kind); });
    if (rival == commonest.end()) {
      commonest.push_back(&word);
    } else if (word.count > (*rival)->count) {
      *rival = &word;
    }
  }
  std::vector<tokens::TokenId> tokens;
  tokens.reserve(commonest.size());
  for (const Word* word : commonest) tokens.push_back(*tokenizer.vocabulary.find(word->text));
  return tokens;
}

MoveTokenizer Corpus::pour_into(train::TrainingData& data, const Log& log) {
  games_.flush();
  if (games_.records() == 0) throw Error("the input holds no moves to train on");
  MoveTokenizer tokenizer = make_tokenizer();
  tokenizer.conditions = commonest_conditions(tokenizer);

  std::vector<tokens::TokenId> ids;
  std::uint64_t unknown = 0;
  for (const Word& word : words_) {
    const auto id = tokenizer.find_move(word.text);
    unknown += id ? 0 : word.count;
    ids.push_back(id ? *id : *tokenizer.special.unknown);
  }
  if (unknown > 0)
    log.note(fmt::format("{} moves are not in the vocabulary, and became its unknown token", unknown));

  games_.each_record([&](std::string_view numbers) {
    std::uint64_t hash_of_moves = 0;
    record_.clear();
    if (tokenizer.special.begin) record_ += bytes_of(*tokenizer.special.begin);
    for (std::size_t at = 0; at < numbers.size(); at += sizeof(std::uint16_t)) {
      const auto number = load<std::uint16_t>(&numbers[at]);
      if (words_[number].is_move) hash_of_moves = scramble(hash_of_moves + words_[number].hash);
      record_ += bytes_of(ids[number]);
    }
    if (tokenizer.special.end) record_ += bytes_of(*tokenizer.special.end);
    data.add(hash_of_moves, record_);
  });
  return tokenizer;
}

}  // namespace plypipe::gpt
