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

// The results of one player.
struct MatchResults {
  std::string player, opponent;
  GameCounts games{};
  std::array<GameCounts, 2> by_color{};
  std::map<std::string, GameCounts> by_ending;
  PairCounts pairs{};
  std::vector<std::size_t> forfeit_plies;  // At which the player lost by an illegal move.
  std::uint64_t unfinished = 0;
  std::uint64_t of_others = 0;  // Games in which the player had no part.
  std::uint64_t repeats = 0;    // Games with the players and the moves of an earlier one.

  std::uint64_t game_count() const { return games[0] + games[1] + games[2]; }
  std::uint64_t pair_count() const { return pairs[0] + pairs[1] + pairs[2] + pairs[3] + pairs[4]; }
  // The statistics rest on pairs if at least half of the games are in one.
  bool uses_pairs() const { return pair_count() > 0 && 4 * pair_count() >= game_count(); }
  ScoreCounts counts() const { return uses_pairs() ? ScoreCounts(pairs) : ScoreCounts(games); }
};

// Counts the games of a match and finds their pairs. Memory grows by up to 100 bytes a game.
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

  std::optional<Color> color_of_player(const Game& game);
  void find_partner(const Game& game, Color color, std::optional<int> half_points);

  MatchResults results_;
  // Half points, by the sum of the colour and the key of the round and opening.
  std::unordered_multimap<std::uint64_t, std::optional<int>> waiting_;

  std::optional<Single> previous_;  // The last game, if it is still single.
  bool rounds_pair_ = false;        // Until they are seen to, two games in a row may be a pair.
  KeySet seen_;
};

std::string json_members(const GameCounts& counts);

// The results must hold a game.
std::string match_report_text(const MatchResults& results, const std::optional<Sprt>& test);
std::string match_report_json(const MatchResults& results, const std::optional<Sprt>& test);

inline constexpr std::string_view kMatchTableHeader =
    "match\tgames\twins\tdraws\tlosses\tscore\telo\telo_low\telo_high\tforfeits\tmedian_forfeit_ply\n";
std::string match_table_row(std::string_view match, const MatchResults& results);

}  // namespace plypipe::match
