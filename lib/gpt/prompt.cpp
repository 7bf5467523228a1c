#include "gpt/prompt.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "tokens/conditions.hpp"

namespace plypipe {
namespace {

// Puts a word in the place of the condition of its kind, if the model has both.
bool substitute(const Vocabulary& vocabulary, std::string_view word, std::vector<TokenId>& conditions) {
  const auto token = vocabulary.find(word);
  const auto place = std::find_if(conditions.begin(), conditions.end(), [&](TokenId condition) {
    return condition_kind(vocabulary.text(condition)) == condition_kind(word);
  });
  if (!token || place == conditions.end()) return false;
  *place = *token;
  return true;
}

}  // namespace

void Prompt::choose_conditions(std::string_view words) {
  std::vector<TokenId> chosen, trial = lexicon_.conditions;
  for (const std::string_view word : split_words(words)) {
    if (!substitute(lexicon_.vocabulary, word, trial))
      throw Error(excerpt(word) + " is not a condition of a kind that the model learned with");
    chosen.push_back(*lexicon_.vocabulary.find(word));
  }
  chosen_ = std::move(chosen);
}

std::vector<TokenId> Prompt::conditions(Color mover, const Game* record) const {
  const Vocabulary& vocabulary = lexicon_.vocabulary;
  std::vector<TokenId> facts, all = lexicon_.conditions;
  if (record != nullptr) facts = Conditions{.ratings = true, .speed = true}.tokens_of(*record);
  facts.push_back(result_token(win_for(mover)));
  for (const TokenId fact : facts) substitute(vocabulary, reserved_tokens()[index_of(fact)], all);
  for (const TokenId token : chosen_) substitute(vocabulary, vocabulary.text(token), all);
  return all;
}

bool Prompt::depends_on_mover() const { return conditions(White, nullptr) != conditions(Black, nullptr); }

const std::vector<TokenId>& Prompt::tokens(const std::vector<Move>& moves, const Game* record) {
  tokens_ = conditions(moves.size() % 2 == 0 ? White : Black, record);
  if (lexicon_.special.begin) tokens_.insert(tokens_.begin(), *lexicon_.special.begin);
  Position position;
  for (const Move move : moves) {
    const auto token = lexicon_.token_of(position, move);
    if (token || lexicon_.special.unknown) tokens_.push_back(token ? *token : *lexicon_.special.unknown);
    position.play(move);
  }
  return tokens_;
}

}  // namespace plypipe
