#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "knn/counts.hpp"

namespace plypipe::knn {

// What is known of a player.
struct Query {
  FirstMove first_move;
  Result result;
  std::optional<Rating> opponent;  // Without it, all matching games are equally near.

  auto operator<=>(const Query&) const = default;
};

// What the neighbours have in common with the query.
enum class Match : std::uint8_t { MoveAndResult, ResultAlone, Nothing };

std::string_view match_name(Match match);

// Training games with one pair of ratings.
struct Neighbour {
  Rating opponent, own;
  int distance;
  double places;  // How many of the k they fill. Games tied at the last distance share what is left.
};

struct Neighbourhood {
  Match match;
  std::vector<Neighbour> neighbours;  // Nearest first.
};

// The training games as one colour sees them, arranged for finding neighbours.
class Index {
 public:
  Index(const Counts& counts, Color side);  // There must be a game.

  // A search costs as much as the distinct pairs of ratings that it returns, however many games they are.
  Neighbourhood nearest(const Query& query, std::uint32_t k) const;

 private:
  struct Entry {
    Rating opponent, own;
    std::uint64_t games;
  };
  struct Group {
    std::uint64_t games = 0;
    std::vector<Entry> entries;  // By opponent, then own rating.
  };

  static void merge_equal_entries(Group& group);
  static std::vector<Neighbour> nearest_in(const Group& group, std::optional<Rating> opponent,
                                           std::uint32_t k);

  std::array<std::map<std::uint32_t, Group>, 3> groups_;  // By Match, then by what the games share.
};

// How neighbours become a rating. Means weigh a neighbour by 1 / (distance + 1); medians by its places
// alone. A gap is a player's rating less the opponent's, and is added to the query's opponent.
enum class Estimator { Mean, Median, MeanGap, MedianGap };

inline constexpr std::array<std::pair<std::string_view, Estimator>, 4> kEstimators = {{
    {"mean", Estimator::Mean},
    {"median", Estimator::Median},
    {"mean-gap", Estimator::MeanGap},
    {"median-gap", Estimator::MedianGap},
}};

constexpr std::string_view estimator_name(Estimator estimator) {
  return kEstimators[static_cast<std::size_t>(estimator)].first;
}

// Needs a neighbour. Without the opponent's rating, a gap estimator falls back on the ratings themselves.
double estimate(Estimator estimator, std::span<const Neighbour> neighbours, std::optional<Rating> opponent);

}  // namespace plypipe::knn
