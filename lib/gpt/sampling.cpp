#include "gpt/sampling.hpp"

#include <algorithm>
#include <cmath>

namespace plypipe {

std::vector<float> move_logits(const Lexicon& lexicon, const Position& position, std::span<const Move> moves,
                               std::span<const float> logits) {
  std::vector<float> all(moves.size());
  std::vector<std::size_t> lacking;
  for (std::size_t i = 0; i < moves.size(); ++i) {
    if (const auto token = lexicon.token_of(position, moves[i])) {
      all[i] = logits[index_of(*token)];
    } else {
      lacking.push_back(i);
    }
  }
  if (lacking.empty()) return all;
  const auto unknown = lexicon.special.unknown;
  const float shared = unknown ? logits[index_of(*unknown)] : *std::min_element(logits.begin(), logits.end());
  for (const std::size_t i : lacking) all[i] = shared - std::log(static_cast<float>(lacking.size()));
  return all;
}

TokenId draw_unmasked(const Lexicon& lexicon, const Position& position, std::span<const float> logits,
                      double temperature, int tries, Random& random) {
  std::vector<float> of_moves;
  of_moves.reserve(lexicon.moves.size());
  for (const TokenId token : lexicon.moves) of_moves.push_back(logits[index_of(token)]);
  for (std::size_t left = std::min<std::size_t>(tries, of_moves.size());; --left) {
    const std::size_t drawn = draw(of_moves, temperature, random);
    if (left == 1 || lexicon.move_of(position, lexicon.moves[drawn]) != Move{}) return lexicon.moves[drawn];
    of_moves[drawn] = -HUGE_VALF;
  }
}

}  // namespace plypipe
