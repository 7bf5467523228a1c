#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/log.hpp"
#include "gpt/lexicon.hpp"
#include "io/source.hpp"
#include "nn/training_data.hpp"

namespace plypipe {

// Games of tokens on their way to training. A SAN vocabulary is known only after the last of them, so they
// wait on disk with their words numbered in order of appearance.
class Corpus {
 public:
  // With a lexicon, the games are read in its terms; without, they decide the notation and vocabulary.
  explicit Corpus(std::optional<Lexicon> given) : given_(std::move(given)) {}

  void read(Input input);  // Throws Error, or TruncatedError after keeping the whole games.

  // Hands over each game as the record that GptLearner takes. Throws Error if there is none.
  Lexicon pour_into(TrainingData& data, const Log& log);

 private:
  struct Word {
    std::string text;
    bool is_move;
    std::uint64_t hash, count = 0;
  };

  void add(const std::vector<std::string_view>& game);
  std::uint16_t number_of(std::string_view text);
  void admit(std::string_view text, bool is_move);
  Lexicon make_lexicon() const;
  std::vector<TokenId> commonest_conditions(const Lexicon& lexicon) const;

  std::optional<Lexicon> given_;
  std::optional<Notation> notation_;
  std::vector<Word> words_;
  std::unordered_map<std::string, std::uint16_t> numbers_;
  std::string record_;
  Spool games_;
};

}  // namespace plypipe
