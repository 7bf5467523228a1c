#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/hash.hpp"
#include "games/game.hpp"
#include "stats/elo.hpp"

namespace plypipe::match {

using GameCounts = std::array<std::uint64_t, 3>;  // Losses, draws and wins.
using PairCounts = std::array<std::uint64_t, 5>;  // By half points.

inline std::uint64_t games_in(const GameCounts& games) { return games[0] + games[1] + games[2]; }
inline double points_in(const GameCounts& games) { return static_cast<double>(2 * games[2] + games[1]) / 2; }
inline double score_in(const GameCounts& games) {
  return points_in(games) / static_cast<double>(games_in(games));
}

// The results of one player. A game with the players, moves and result of an earlier one is a repeat, which
// tells nothing new.
struct MatchResults {
  std::string player, opponent;
  GameCounts games{};
  std::array<GameCounts, 2> by_color{};
  std::map<std::string, GameCounts> by_ending;
  std::vector<std::size_t> forfeit_plies;  // At which the player lost by an illegal move.
  std::uint64_t unfinished = 0;
  std::uint64_t of_others = 0;  // Games in which the player had no part.
  std::uint64_t paired = 0;     // Games that have a partner.

  // No game counts twice in either of these.
  GameCounts singles{};
  PairCounts pairs{};

  std::uint64_t game_count() const { return games_in(games); }
  std::uint64_t pair_count() const { return pairs[0] + pairs[1] + pairs[2] + pairs[3] + pairs[4]; }
  std::uint64_t repeats() const { return game_count() - games_in(singles); }
  // The statistics rest on pairs if at least half of the games are in one.
  bool uses_pairs() const { return pair_count() > 0 && 2 * paired >= game_count(); }
  ScoreCounts counts() const { return uses_pairs() ? ScoreCounts(pairs) : ScoreCounts(singles); }
};

// The same for a game and its repeats. Games that are given without their moves have none.
std::optional<std::uint64_t> repeat_key(const Game& game);

// Counts the games of a match and finds their pairs. Memory grows by up to 150 bytes a game.
class Tally {
 public:
  // Without a name, the player is selfplay's --engine, or else White of the first game. Where both sides
  // of a game have one name and no tag tells them apart, the player is White.
  explicit Tally(std::string player) { results_.player = std::move(player); }

  void add(const Game& game);
  const MatchResults& results() const { return results_; }

 private:
  struct Single {
    std::uint64_t round, opening;
  };

  struct Played {
    int half_points;
    std::optional<std::uint64_t> repeat_key;
  };

  std::optional<Color> color_of_player(const Game& game);
  void find_partner(const Game& game, Color color, const std::optional<Played>& played);
  void add_pair(const Played& one, const Played& other);

  MatchResults results_;
  // By the sum of the colour and the key of the round and opening.
  std::unordered_multimap<std::uint64_t, std::optional<Played>> waiting_;

  std::optional<Single> previous_;  // The last game, if it is still single.
  bool rounds_pair_ = false;        // Until they are seen to, two games in a row may be a pair.
  KeySet seen_, seen_in_pairs_;
};

}  // namespace plypipe::match
