#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "census/counter.hpp"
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

  Color side = White;        // From which the results are counted.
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
  std::string date;

  bool rated() const { return elo[White] > 0 && elo[Black] > 0; }
};

// Counts games into all the tables at once, in bounded memory but for the tree.
class Census {
 public:
  // For one player, the tables that count both sides of a game count only the side of its GameFacts.
  explicit Census(bool of_one_player) : of_one_player_(of_one_player) {}

  void add(const GameFacts& game);
  StatRows finish(std::size_t top);  // With so many openings, players and time controls.

 private:
  // Some games, from one side's point of view.
  struct Tally {
    std::uint64_t count = 0, wins = 0, draws = 0, losses = 0, plies = 0;
    std::uint64_t rated = 0;  // Finished games with both ratings, which `expected` sums over.
    double expected = 0;

    void add(const GameFacts& game) { add(game, game.side); }
    void add(const GameFacts& game, Color side);
    Tally& operator+=(const Tally& other);
    StatRow row(Table table, std::string_view group, std::string_view item, std::uint64_t whole) const;
  };

  struct TreeNode {
    Tally tally;
    std::vector<std::pair<Move, std::size_t>> children;
  };

  struct Day {
    Tally tally;
    double ratings = 0;  // Their sum.
  };

  // Place 0 is for all games, and the others for bands of 200 rating points, or for one player's colours.
  static constexpr int kBandWidth = 200, kBands = 18;
  struct Banded : std::array<Tally, 1 + kBands> {
    Banded& operator+=(const Banded& other);
  };
  using RatingBins = std::array<Tally, 10000 / kRatingStep>;
  using Lengths = std::array<Tally, kLongestLength / kLengthStep + 1>;
  using NamedRows = std::vector<std::pair<std::string, const Banded*>>;

  void add_side(const GameFacts& game, Color side);
  void add_banded(Banded& tallies, const GameFacts& game) const;
  void append_banded(StatRows& rows, Table table, const NamedRows& items, const Banded& wholes) const;
  void append_history(StatRows& rows) const;
  void append_ratings(StatRows& rows) const;
  void append_lengths(StatRows& rows) const;
  void append_openings(StatRows& rows, std::size_t top);
  void add_to_tree(const GameFacts& game);
  void append_tree(StatRows& rows, std::size_t node, const Position& position, const std::string& line,
                   std::size_t top) const;

  bool of_one_player_;
  std::array<Tally, kTotalCount> totals_;
  std::array<Tally, 2> colors_;
  RatingBins ratings_, opponent_ratings_;
  std::array<std::array<Tally, 2 * kWidestGap / kGapStep + 1>, 2> gaps_;
  std::array<Tally, kSpeedNames.size()> speeds_;
  std::array<Lengths, kSpeedNames.size()> lengths_by_speed_;
  Lengths lengths_;
  std::array<Tally, kEndingClassNames.size()> endings_;
  std::map<int, Tally> years_;
  std::map<std::pair<Speed, std::string>, Day> history_;
  std::vector<std::pair<Move, Banded>> first_moves_;
  Banded from_start_, with_opening_;
  Counter<Banded> openings_{4096};
  Counter<Tally> players_{1 << 17}, time_controls_{4096};
  std::vector<TreeNode> tree_ = std::vector<TreeNode>(1);
};

struct Settings {
  std::size_t top = 20;  // Openings, players, and moves of each position in the tree.
  std::size_t tree_plies = 0;
  std::string openings_path;  // For OpeningNames.
  std::string player;         // Whose games and side to take, if anyone's.
};

GameStats count_games(const InputOptions& input, const Settings& settings, const Log& log);

}  // namespace plypipe::census
