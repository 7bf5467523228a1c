#pragma once

#include "formats/reader.hpp"
#include "policy/model.hpp"
#include "rating/rater.hpp"

namespace plypipe::rating {

// Writes a table of eloguess(1): a row a side of each game, or a row a player. The model must have a rater.
void guess_by_game(const policy::Model& model, const InputOptions& input, Output& out, const Log& log);
// Uses at most `most_games` of each player, the first ones.
void guess_by_player(const policy::Model& model, const InputOptions& input,
                     std::optional<std::size_t> most_games, Output& out, const Log& log);

// Learns from the games' ratings. Throws Error.
policy::Rater fit_rater(const policy::Model& model, const InputOptions& input, const Log& log);

}  // namespace plypipe::rating
