#pragma once

#include <string>

#include "evaluation/move_table.hpp"

namespace plypipe::evaluation {

// The word of an answer that is meant as its move: the first, without move numbers, markup and punctuation.
std::string_view move_word_in(std::string_view answer);

// Writes the table of movepredict(1) for the positions that a table of `id`, `ply` and `answer` names.
void score_answers(const std::string& path, const MovePrediction& prediction, const InputOptions& input,
                   Output& out, const Log& log);

}  // namespace plypipe::evaluation
