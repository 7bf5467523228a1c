#pragma once

#include <array>
#include <map>

#include "games/reader.hpp"
#include "report/frequent.hpp"
#include "report/game_facts.hpp"
#include "report/stat_table.hpp"

namespace plypipe::report {

// Counts games into all the tables at once, in bounded memory.
class Census {
 public:
  static constexpr std::size_t kPlayersKept = 65536, kOpeningsKept = 4096;

  void add(const GameFacts& game);
  GameStats stats(std::size_t top) const;  // With so many openings and players.

 private:
  // Some games, from one side's point of view.
  struct Tally {
    std::uint64_t count = 0, wins = 0, draws = 0, losses = 0, plies = 0;
    std::uint64_t rated = 0;  // Finished games with both ratings, which `expected` sums over.
    double expected = 0;

    void add(const GameFacts& game, Color side = White);
    StatRow row(Table table, std::string_view group, std::string_view item, std::uint64_t whole) const;
  };

  enum Total { Games, Rated, Timed, Dated, Named, WithOpening, FromStart, kTotalCount };

  // Place 0 is for all games, and the others for bands of 200 rating points.
  static constexpr int kBandWidth = 200, kBands = 18;
  using Banded = std::array<Tally, 1 + kBands>;
  using Lengths = std::array<Tally, kLongestLength / kLengthStep + 1>;
  using NamedRows = std::vector<std::pair<std::string, const Banded*>>;

  static void add_banded(Banded& tallies, const GameFacts& game);
  static void append_banded(StatRows& rows, Table table, const NamedRows& items, const Banded& wholes);
  void append_ratings(StatRows& rows) const;
  void append_lengths(StatRows& rows) const;
  void append_openings(StatRows& rows, std::size_t top) const;

  std::array<Tally, kTotalCount> totals_;
  std::array<Tally, 2> colors_;
  std::array<Tally, 10000 / kRatingStep> ratings_;
  std::array<std::array<Tally, 2 * kWidestGap / kGapStep + 1>, 2> gaps_;
  std::array<Tally, kSpeedNames.size()> speeds_;
  std::array<Lengths, kSpeedNames.size()> lengths_by_speed_;
  Lengths lengths_;
  std::array<Tally, kEndingNames.size()> endings_;
  std::map<int, Tally> years_;
  std::vector<std::pair<Move, Banded>> first_moves_;
  Banded from_start_, with_opening_;
  Frequent<Banded> openings_{kOpeningsKept};
  Frequent<Tally> players_{kPlayersKept};
};

GameStats count_games(const GameInput& input, std::size_t top, const Log& log);

}  // namespace plypipe::report
