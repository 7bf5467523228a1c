#include "gpt/prompt.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "tokens/vocabulary.hpp"

namespace plypipe::gpt {
namespace {

// Puts a word in the place of the condition of its kind, if the model has both.
bool substitute(const tokens::Vocabulary& vocabulary, std::string_view word,
                std::vector<tokens::TokenId>& conditions) {
  const auto token = vocabulary.find(word);
  const auto place = std::find_if(conditions.begin(), conditions.end(), [&](tokens::TokenId condition) {
    return tokens::condition_kind(vocabulary.text(condition)) == tokens::condition_kind(word);
  });
  if (!token || place == conditions.end()) return false;
  *place = *token;
  return true;
}

std::vector<tokens::TokenId> conditions_for(const MoveTokenizer& tokenizer, const engine::Conditions& chosen,
                                            const Game* record, Result result) {
  std::vector<tokens::TokenId> facts, all = tokenizer.conditions;
  if (record != nullptr)
    facts = {tokens::rating_token(White, record->white_elo), tokens::rating_token(Black, record->black_elo),
             tokens::speed_token(speed_of(record->time_control))};
  if (chosen.rating)
    for (const Color color : {White, Black}) facts.push_back(tokens::rating_token(color, chosen.rating));
  facts.push_back(tokens::result_token(result));
  for (const tokens::TokenId fact : facts)
    substitute(tokenizer.vocabulary, tokens::reserved_tokens()[index_of(fact)], all);
  for (const std::string_view word : split_words(chosen.words)) substitute(tokenizer.vocabulary, word, all);
  return all;
}

}  // namespace

void require_conditions(const MoveTokenizer& tokenizer, std::string_view words) {
  std::vector<tokens::TokenId> trial = tokenizer.conditions;
  for (const std::string_view word : split_words(words))
    if (!substitute(tokenizer.vocabulary, word, trial))
      throw Error(excerpt(word) + " is not a condition of a kind that the model learned with");
}

std::vector<tokens::TokenId> prompt(const MoveTokenizer& tokenizer, std::span<const Move> moves,
                                    const engine::Conditions& chosen, const Game* record,
                                    std::optional<Result> result) {
  const Color mover = moves.size() % 2 == 0 ? White : Black;
  std::vector<tokens::TokenId> ids =
      conditions_for(tokenizer, chosen, record, result.value_or(win_for(mover)));
  if (tokenizer.special.begin) ids.insert(ids.begin(), *tokenizer.special.begin);
  Position position;
  for (const Move move : moves) {
    const auto token = tokenizer.token_of(position, move);
    if (token || tokenizer.special.unknown) ids.push_back(token ? *token : *tokenizer.special.unknown);
    position.play(move);
  }
  return ids;
}

bool prompt_depends_on_mover(const MoveTokenizer& tokenizer) {
  return conditions_for(tokenizer, {}, nullptr, win_for(White)) !=
         conditions_for(tokenizer, {}, nullptr, win_for(Black));
}

}  // namespace plypipe::gpt
