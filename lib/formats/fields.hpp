#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "games/values.hpp"

namespace plypipe::inline formats {

// What a column of a table, or a key of a JSON record, can mean.
enum class Column : std::uint8_t {
  Unknown,
  Ignored,
  // These become tags, and some of them thereby the record's fields.
  Id,
  White,
  Black,
  WhiteElo,
  BlackElo,
  Termination,
  Eco,
  Variant,
  Opening,
  UtcDate,
  Link,
  WhiteTitle,
  BlackTitle,
  WhiteRatingDiff,
  BlackRatingDiff,
  PuzzleId,
  // These need more work.
  Moves,
  Start,
  Fen,  // The start, or the final position.
  Chess960,
  Result,
  WhiteResult,
  BlackResult,
  Status,
  Date,
  TimeControl,
  Minutes,
  Increment,
  Clocks,
  Evals,
  Analysis,
  Tags,
  Notes,
  UserKeys,
  Solution,  // Of a puzzle, after the moves of its game.
  // Of a table of one player's games.
  Color,
  Player,
  Opponent,
  Rating,
  OpponentRating,
  // Of a position.
  Score,
  Centipawns,
  Pawns,
  Mate,
  BestMove,
  // These mean something only in some dialects, and pass through in others.
  Ply,
  Depth,
  Rated,
  Perf,
  Speed,
  WhiteLevel,
  BlackLevel,
  Count,
};

struct Meaning {
  Column column = Column::Unknown;
  int rank = 0;          // Of two columns with one meaning, the lower rank counts.
  bool own = false;      // The name is that of our own record.
  std::string_view tag;  // For those that become one.
};

// The name of a value that stands alone after a FEN.
inline constexpr std::string_view kBareValue = "bare_value";

// For which side a source's scores are. Usual is White in a table, and in comments what each game shows.
enum class Viewpoint : std::uint8_t { Usual, OfWhite, OfMover, Unknown };
std::optional<Eval> for_white(Eval score, Color mover, Viewpoint viewpoint);

// What holds for a whole file, as --field says or its first rows show.
struct Conventions {
  Viewpoint scores = Viewpoint::Usual;
  DateOrder dates = DateOrder::Usual;
  bool row_is_a_move = false;
};

// The one table of names, for every format. Case and punctuation do not count, so the path of a nested value
// is a name like any other.
class FieldNames {
 public:
  FieldNames() = default;
  // Each choice is a name of the table, and the column that shall mean the same. Throws UsageError.
  explicit FieldNames(const std::vector<std::pair<std::string, std::string>>& choices);

  bool are_usual() const { return chosen_.empty(); }
  Meaning meaning_of(std::string_view name, bool surveyed = true) const;
  std::string first_missing(
      const std::vector<std::string>& names) const;  // Of the chosen columns, or nothing.
  void settle(std::string name, Column column) {
    settled_.emplace_back(std::move(name), column);
  }  // By a survey.

  Conventions conventions;

 private:
  std::vector<std::pair<std::string, Meaning>> chosen_;
  std::vector<std::pair<std::string, Column>> settled_;
};

bool is_own_name(std::string_view name);  // Of a key of our records.

}  // namespace plypipe::inline formats
