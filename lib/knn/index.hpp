#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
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

}  // namespace plypipe::knn
