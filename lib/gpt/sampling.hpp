#pragma once

#include <span>
#include <vector>

#include "gpt/lexicon.hpp"
#include "nn/draw.hpp"

namespace plypipe {

// The logit of each move. Moves that the vocabulary lacks share the probability of its unknown token, or
// without one that of its least likely token.
std::vector<float> move_logits(const Lexicon& lexicon, const Position& position, std::span<const Move> moves,
                               std::span<const float> logits);

// Draws among all tokens that spell a move, legal or not, until one is legal or `tries` have failed.
// A token that failed is not drawn again.
TokenId draw_unmasked(const Lexicon& lexicon, const Position& position, std::span<const float> logits,
                      double temperature, int tries, Random& random);

}  // namespace plypipe
