#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace plypipe::inline stats {

// The games between two players, who are numbered from 0.
struct Meeting {
  std::size_t player, opponent;
  std::array<std::uint64_t, 3> games;  // The player's losses, draws and wins.
};

struct Rating {
  double elo;        // The mean of a pool is 0.
  double margin;     // Half of the 95% interval.
  std::size_t pool;  // Players whom no chain of games links are in different pools. The largest is 0.
};

// The Bradley-Terry ratings that make the results likeliest. Each player has about one draw added, so that a
// perfect score stays finite, and each must be in a meeting. In pools of more than `most_exact` players the
// margins are simulated, and right to a few percent.
std::vector<Rating> fit_ratings(std::size_t players, std::span<const Meeting> meetings,
                                std::size_t most_exact = 500);

}  // namespace plypipe::inline stats
