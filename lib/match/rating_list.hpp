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

// Memory grows with the pairs of players that have met. Throws Error if there is none.
RatingList rate_players(GameSource& games, const Log& log);

std::string rating_table(const RatingList& list);
std::string rating_report_text(const RatingList& list);  // With the crosstable.
std::string rating_report_json(const RatingList& list);

}  // namespace plypipe::match
