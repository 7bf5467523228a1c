#pragma once

#include <string_view>
#include <vector>

#include "engine/evaluator.hpp"
#include "gpt/tokenizer.hpp"

namespace plypipe::gpt {

// Throws Error unless all words, such as "<white:2000> <speed:blitz>", are conditions of kinds that the model
// learned with.
void require_conditions(const MoveTokenizer& tokenizer, std::string_view words);

// The tokens that a model is to continue after some moves from the standard start. Each condition is that
// among the chosen words, or else the chosen rating for both sides, or else that of `record`, or else the
// commonest in training. Without `result`, which would give a game away, it is a win for the side to move.
std::vector<tokens::TokenId> prompt(const MoveTokenizer& tokenizer, std::span<const Move> moves,
                                    const engine::Conditions& chosen, const Game* record,
                                    std::optional<Result> result = {});

bool prompt_depends_on_mover(const MoveTokenizer& tokenizer);

}  // namespace plypipe::gpt
