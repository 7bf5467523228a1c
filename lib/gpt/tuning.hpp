#pragma once

#include <string>
#include <vector>

#include "games/reader.hpp"
#include "gpt/tokenizer.hpp"
#include "train/spool.hpp"

namespace plypipe::gpt {

// Reads games as GptLearner's records, in the terms of a trained model: all games, or one player's moves. The
// tokenizer's conditions become the commonest of these games.
void read_tuning_games(const InputOptions& input, const std::vector<std::string>& player, double test_share,
                       MoveTokenizer& tokenizer, train::TrainingData& data, const Log& log);

}  // namespace plypipe::gpt
