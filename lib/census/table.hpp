#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/tsv.hpp"

namespace plypipe::census {

inline constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

enum class Table {
  Totals,
  Ratings,
  Colors,
  Gaps,
  Speeds,
  Lengths,
  FirstMoves,
  Openings,
  Endings,
  Years,
  Players,
  Tree,
  TimeControls,
  OpponentRatings,  // These two are of one player.
  History
};
inline constexpr std::array<std::string_view, 15> kTableNames{
    "totals",  "ratings", "colors",  "gaps", "speeds",        "lengths",          "first-moves", "openings",
    "endings", "years",   "players", "tree", "time-controls", "opponent-ratings", "history"};

// The rows of the totals: all games, and those that have what a table needs.
enum Total { Games, Rated, Timed, Dated, Named, WithOpening, FromStart, kTotalCount };
inline constexpr std::array<std::string_view, kTotalCount> kTotalNames{
    "games", "rated", "timed", "dated", "named", "with-opening", "from-start"};

// The widths of the bins. The last bin of gaps and of lengths also holds all that lies beyond it.
inline constexpr int kRatingStep = 50;
inline constexpr int kGapStep = 50, kWidestGap = 1000;
inline constexpr int kLengthStep = 10, kLongestLength = 400;  // In plies.

// All of gamestats's tables have these columns; see gamestats(1).
struct StatRow {
  Table table = Table::Totals;
  std::string group, item;
  std::uint64_t count = 0;
  double share = kUnknown;
  std::uint64_t wins = 0, draws = 0, losses = 0;
  double expected = kUnknown, mean_plies = kUnknown;
  std::uint64_t missed = 0;  // In a table stored by release 1 or 2, the true count may be higher by this.
  double rating = kUnknown;  // The player's mean, in their history.

  std::uint64_t finished() const { return wins + draws + losses; }
  double score() const { return finished() == 0 ? kUnknown : (wins + draws / 2.0) / finished(); }
  int number() const;  // The item of a table of bins or years.
};

using StatRows = std::vector<StatRow>;

struct GameStats {
  StatRows rows;
  std::string player;  // If they are of one player's games, from that side.

  StatRows of(Table table, std::string_view group = "all") const;
  std::vector<std::string> groups(Table table) const;  // In order, without "all".
  StatRow total(Total item) const;                     // With a count of 0 if there is no such row.
  std::uint64_t lacking(Total item) const { return total(Games).count - total(item).count; }
};

std::string stats_tsv(const GameStats& stats,
                      std::span<const Table> tables);  // No tables means all but the time controls.

GameStats read_stats(TsvReader& table);

// These two need at least one row.
const StatRow& commonest(const StatRows& rows);
int quantile_bin(const StatRows& bins,
                 double share);  // The bin in which that share of the counts is reached.

// How far the rows' counts may be off, as a sentence; empty if they are exact.
std::string approximation_note(const StatRows& rows);

}  // namespace plypipe::census
