#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "gpt/tokenizer.hpp"
#include "io/source.hpp"
#include "tokens/reader.hpp"
#include "train/spool.hpp"

namespace plypipe::gpt {

// Games of tokens on their way to training. A SAN vocabulary is known only after the last of them, so they
// wait on disk with their words numbered in order of appearance.
class Corpus {
 public:
  // With a tokenizer, the games are read in its terms; without, they decide the notation and vocabulary.
  explicit Corpus(std::optional<MoveTokenizer> given) : given_(std::move(given)) {}

  const tokens::Vocabulary& ids() const {
    return given_ ? given_->vocabulary : tokens::Vocabulary::uci();
  }  // What 16-bit input means.
  void add(const tokens::Words& game);  // Throws Error.

  // Hands over each game as the record that GptLearner takes. Throws Error if there is none.
  MoveTokenizer pour_into(train::TrainingData& data, const Log& log);

 private:
  struct Word {
    std::string text;
    bool is_move;
    std::uint64_t hash, count = 0;
  };

  std::uint16_t number_of(std::string_view text);
  void admit(std::string_view text, bool is_move);
  MoveTokenizer make_tokenizer() const;
  std::vector<tokens::TokenId> commonest_conditions(const MoveTokenizer& tokenizer) const;

  std::optional<MoveTokenizer> given_;
  std::optional<tokens::Notation> notation_;
  std::vector<Word> words_;
  tokens::WordIndex numbers_;
  std::string record_;
  train::Spool games_;
};

}  // namespace plypipe::gpt
