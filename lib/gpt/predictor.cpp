#include "gpt/predictor.hpp"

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

}  // namespace

void Prompt::choose_conditions(std::string_view words) {
  std::vector<tokens::TokenId> chosen, trial = tokenizer_.conditions;
  for (const std::string_view word : split_words(words)) {
    if (!substitute(tokenizer_.vocabulary, word, trial))
      throw Error(excerpt(word) + " is not a condition of a kind that the model learned with");
    chosen.push_back(*tokenizer_.vocabulary.find(word));
  }
  chosen_ = std::move(chosen);
}

std::vector<tokens::TokenId> Prompt::conditions(Result result, const engine::GameContext* context) const {
  const tokens::Vocabulary& vocabulary = tokenizer_.vocabulary;
  std::vector<tokens::TokenId> facts, all = tokenizer_.conditions;
  if (context != nullptr)
    facts = {tokens::rating_token(White, context->ratings[White]),
             tokens::rating_token(Black, context->ratings[Black]),
             tokens::speed_token(speed_of(context->time_control))};
  if (rating_)
    for (const Color color : {White, Black}) facts.push_back(tokens::rating_token(color, rating_));
  facts.push_back(tokens::result_token(result));
  for (const tokens::TokenId fact : facts)
    substitute(vocabulary, tokens::reserved_tokens()[index_of(fact)], all);
  for (const tokens::TokenId token : chosen_) substitute(vocabulary, vocabulary.text(token), all);
  return all;
}

bool Prompt::depends_on_mover() const {
  return conditions(win_for(White), nullptr) != conditions(win_for(Black), nullptr);
}

const std::vector<tokens::TokenId>& Prompt::tokens(const std::vector<Move>& moves,
                                                   const engine::GameContext* context,
                                                   std::optional<Result> result) {
  tokens_ = conditions(result.value_or(win_for(moves.size() % 2 == 0 ? White : Black)), context);
  if (tokenizer_.special.begin) tokens_.insert(tokens_.begin(), *tokenizer_.special.begin);
  Position position;
  for (const Move move : moves) {
    const auto token = tokenizer_.token_of(position, move);
    if (token || tokenizer_.special.unknown) tokens_.push_back(token ? *token : *tokenizer_.special.unknown);
    position.play(move);
  }
  return tokens_;
}

std::size_t window_start(std::size_t length, std::size_t context) {
  if (length <= context) return 0;
  const std::size_t hop = context < 4 ? context : context / 4 * 2;
  return (length - context + hop - 1) / hop * hop;
}

std::span<const float> Predictor::next_logits(std::span<const tokens::TokenId> sequence) {
  const auto window = sequence.subspan(window_start(sequence.size(), model_.config().context));
  // The last token is always run, since its state is not cached.
  const auto news = std::mismatch(window.begin(), window.end() - 1, cached_.begin(), cached_.end()).first;
  const auto past = static_cast<std::size_t>(news - window.begin());
  const std::size_t length = window.size() - past;

  cached_.resize(past);
  const nn::ConstMatrix states = model_.states(window.subspan(past), {{&length, 1}, past}, {}, memory_);
  cached_.insert(cached_.end(), news, window.end());

  model_.logits(states.some_rows(length - 1, 1), logits_.shaped(1, model_.config().vocabulary));
  return logits_.view().row(0);
}

}  // namespace plypipe::gpt
