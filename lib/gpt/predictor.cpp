#include "gpt/predictor.hpp"

#include <algorithm>

namespace plypipe {

std::size_t window_start(std::size_t length, std::size_t context) {
  if (length <= context) return 0;
  const std::size_t hop = context < 4 ? context : context / 4 * 2;
  return (length - context + hop - 1) / hop * hop;
}

std::span<const float> GptPredictor::next_logits(std::span<const TokenId> sequence) {
  const auto window = sequence.subspan(window_start(sequence.size(), model_.config().context));
  // The last token is always run, since its state is not cached.
  const auto news = std::mismatch(window.begin(), window.end() - 1, cached_.begin(), cached_.end()).first;
  const auto past = static_cast<std::size_t>(news - window.begin());
  const std::size_t length = window.size() - past;

  cached_.resize(past);
  const ConstMatrix states = model_.states(window.subspan(past), {{&length, 1}, past}, {}, memory_);
  cached_.insert(cached_.end(), news, window.end());

  model_.logits(states.some_rows(length - 1, 1), logits_.shaped(1, model_.config().vocabulary));
  return logits_.view().row(0);
}

}  // namespace plypipe
