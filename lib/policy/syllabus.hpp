#pragma once

#include <string>
#include <vector>

#include "games/reader.hpp"
#include "nn/training_data.hpp"
#include "policy/conditions.hpp"

namespace plypipe::policy {

// Reads games as lessons in both sides' moves. Returns the names that occur in at least `fewest_games` games,
// the commonest first.
std::vector<std::string> read_all_games(const GameInput& input, std::size_t fewest_games, TrainingData& data,
                                        const Log& log);

// Reads one player's games as lessons in their moves alone, and holds out the latest. `names` are the ways in
// which the games spell the player. Returns the first of them as the games have it. Throws Error if none
// does.
std::string read_player_games(const GameInput& input, const std::vector<std::string>& names,
                              double test_share, TrainingData& data, const Log& log);

// The median rating and year, and the commonest speed, of the sides that are learned. What most of them lack
// is unknown.
Conditions usual_conditions(Spool& lessons);

}  // namespace plypipe::policy
