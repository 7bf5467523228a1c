#include "gpt/corpus.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "chess/move_text.hpp"
#include "gpt/token_reader.hpp"

namespace plypipe {
namespace {

constexpr std::size_t kMostWords = 65'000;  // With the reserved tokens, ids still fit in 16 bits.

std::string_view name_of(Notation notation) { return notation == Notation::Uci ? "UCI" : "SAN"; }

}  // namespace

void Corpus::read(Input input) {
  read_token_games(std::move(input), given_ ? given_->vocabulary : Vocabulary::uci(),
                   [this](const std::vector<std::string_view>& game) { add(game); });
}

void Corpus::add(const std::vector<std::string_view>& game) {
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
  if (const auto found = numbers_.find(std::string(text)); found != numbers_.end()) return found->second;
  const bool is_move = parse_move(text).has_value();
  admit(text, is_move);
  words_.push_back({std::string(text), is_move, hash_bytes(text)});
  return numbers_[std::string(text)] = static_cast<std::uint16_t>(words_.size() - 1);
}

void Corpus::admit(std::string_view text, bool is_move) {
  if (words_.size() == kMostWords)
    throw Error(fmt::format("there are more than {} different tokens", kMostWords));
  if (given_ && given_->vocabulary.find(text)) return;
  const bool is_ours = Vocabulary::uci().find(text).has_value();
  if (!is_move && !is_ours)
    throw Error(excerpt(text) + " is not a token; pipe games through pgn2tokens first");
  if (!is_move && given_) throw Error("the vocabulary lacks " + excerpt(text));
  if (!is_move) return;

  const Notation notation = is_ours ? Notation::Uci : Notation::San;
  if (!notation_) notation_ = given_ ? given_->notation : notation;
  if (notation != *notation_)
    throw Error(fmt::format("{} is no move in {}, the notation of {}", excerpt(text), name_of(*notation_),
                            given_ ? "the vocabulary" : "the moves before it"));
  if (given_ && !given_->special.unknown && !given_->find_move(text))
    throw Error("the vocabulary has neither " + excerpt(text) + " nor an unknown token");
}

Lexicon Corpus::make_lexicon() const {
  if (given_) return *given_;
  if (notation_ == Notation::Uci) return {Vocabulary::uci(), "the input"};
  std::vector<std::string> texts;
  texts.reserve(words_.size());
  for (const Word& word : words_) texts.push_back(word.text);
  return {Vocabulary::of_words(std::move(texts)), "the input"};
}

std::vector<TokenId> Corpus::commonest_conditions(const Lexicon& lexicon) const {
  std::vector<const Word*> commonest;
  for (const Word& word : words_) {
    const std::string_view kind = condition_kind(word.text);
    if (kind.empty()) continue;
    const auto rival = std::find_if(commonest.begin(), commonest.end(),
                                    [kind](const Word* other) { return other->text.starts_with(kind); });
    if (rival == commonest.end()) {
      commonest.push_back(&word);
    } else if (word.count > (*rival)->count) {
      *rival = &word;
    }
  }
  std::vector<TokenId> tokens;
  tokens.reserve(commonest.size());
  for (const Word* word : commonest) tokens.push_back(*lexicon.vocabulary.find(word->text));
  return tokens;
}

Lexicon Corpus::pour_into(TrainingData& data, const Log& log) {
  games_.flush();
  if (games_.records() == 0) throw Error("the input holds no moves to train on");
  Lexicon lexicon = make_lexicon();
  lexicon.conditions = commonest_conditions(lexicon);

  std::vector<TokenId> ids;
  std::uint64_t unknown = 0;
  for (const Word& word : words_) {
    const auto id = lexicon.find_move(word.text);
    unknown += id ? 0 : word.count;
    ids.push_back(id ? *id : *lexicon.special.unknown);
  }
  if (unknown > 0)
    log.note(fmt::format("{} moves are not in the vocabulary, and became its unknown token", unknown));

  games_.each_record([&](std::string_view numbers) {
    std::uint64_t hash_of_moves = 0;
    record_.clear();
    if (lexicon.special.begin) record_ += bytes_of(*lexicon.special.begin);
    for (std::size_t at = 0; at < numbers.size(); at += sizeof(std::uint16_t)) {
      const auto number = load<std::uint16_t>(&numbers[at]);
      if (words_[number].is_move) hash_of_moves = scramble(hash_of_moves + words_[number].hash);
      record_ += bytes_of(ids[number]);
    }
    if (lexicon.special.end) record_ += bytes_of(*lexicon.special.end);
    data.add(hash_of_moves, record_);
  });
  return lexicon;
}

}  // namespace plypipe
