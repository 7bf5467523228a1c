#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/reader.hpp"
#include "match/results.hpp"
#include "stats/ratings.hpp"

namespace plypipe::match {

struct ListedPlayer {
  std::string name;
  Rating rating;
  GameCounts games{};
  std::map<std::size_t, GameCounts> against;  // By the opponent's place in the list.
};

using RatingList = std::vector<ListedPlayer>;  // Pool by pool, and the strongest first.

// Repeats count among the games, but only once for the ratings. Memory grows with the games. Throws Error if
// no two players have met.
RatingList rate_players(GameSource& games, const Log& log);

}  // namespace plypipe::match
