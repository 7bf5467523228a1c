#pragma once

#include <string>
#include <vector>

#include "formats/reader.hpp"
#include "gpt/tokenizer.hpp"
#include "train/player_games.hpp"

namespace plypipe::gpt {

// Reads games as GptLearner's records, in the terms of a trained model: all games, or one player's moves. The
// tokenizer's conditions become the commonest of these games.
void read_tuning_games(const InputOptions& input, const std::vector<std::string>& player,
                       MoveTokenizer& tokenizer, const train::HoldOut& hold_out, const Log& log);

}  // namespace plypipe::gpt
