#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "census/frequent.hpp"
#include "census/table.hpp"
#include "formats/openings.hpp"
#include "formats/reader.hpp"
#include "games/game.hpp"

namespace plypipe::census {

// What the tables need of one game. Worked out on any thread.
struct GameFacts {
  struct Name {
    std::uint64_t key = 0;  // A hash of the whole name.
    std::string text;       // Its start; empty if it is unknown.
  };

  std::array<int, 2> elo{};  // By colour; 0 is unknown.
  double expected = 0;       // White's score by Elo's formula, if the game is rated.
  Result result = Result::Unknown;
  Speed speed = Speed::Unknown;
  EndingClass ending = EndingClass::Unfinished;
  int plies = 0, year = 0;
  std::vector<Move> line;  // Its first moves, as many as the tree takes.
  Move first_move;         // Only if `from_start`.
  bool from_start = false;
  std::array<Name, 2> players;
  Name opening, time_control;

  bool rated() const { return elo[White] > 0 && elo[Black] > 0; }
};

// The Opening tag without its variation, or else the ECO code.
std::string_view opening_of(const Game& game);

// Counts games into all the tables at once, in bounded memory but for the tree.
class Census {
 public:
  static constexpr std::size_t kPlayersKept = 65536, kOpeningsKept = 4096, kTimeControlsKept = 4096;

  void add(const GameFacts& game);
  GameStats stats(std::size_t top) const;  // With so many openings, players and time controls.

 private:
  // Some games, from one side's point of view.
  struct Tally {
    std::uint64_t count = 0, wins = 0, draws = 0, losses = 0, plies = 0;
    std::uint64_t rated = 0;  // Finished games with both ratings, which `expected` sums over.
    double expected = 0;

    void add(const GameFacts& game, Color side = White);
    StatRow row(Table table, std::string_view group, std::string_view item, std::uint64_t whole) const;
  };

  struct TreeNode {
    Tally tally;
    std::vector<std::pair<Move, std::size_t>> children;
  };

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
  void add_to_tree(const GameFacts& game);
  void append_tree(StatRows& rows, std::size_t node, const Position& position, const std::string& line,
                   std::size_t top) const;

  std::array<Tally, kTotalCount> totals_;
  std::array<Tally, 2> colors_;
  std::array<Tally, 10000 / kRatingStep> ratings_;
  std::array<std::array<Tally, 2 * kWidestGap / kGapStep + 1>, 2> gaps_;
  std::array<Tally, kSpeedNames.size()> speeds_;
  std::array<Lengths, kSpeedNames.size()> lengths_by_speed_;
  Lengths lengths_;
  std::array<Tally, kEndingClassNames.size()> endings_;
  std::map<int, Tally> years_;
  std::vector<std::pair<Move, Banded>> first_moves_;
  Banded from_start_, with_opening_;
  Frequent<Banded> openings_{kOpeningsKept};
  Frequent<Tally> players_{kPlayersKept}, time_controls_{kTimeControlsKept};
  std::vector<TreeNode> tree_ = std::vector<TreeNode>(1);
};

struct Settings {
  std::size_t top = 20;  // Openings, players, and moves of each position in the tree.
  std::size_t tree_plies = 0;
  std::string openings_path;  // For OpeningNames.
};

GameStats count_games(const InputOptions& input, const Settings& settings, const Log& log);

}  // namespace plypipe::census
