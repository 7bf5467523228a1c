#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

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
  // Of the Lichess API.
  Rated,
  Perf,
  Speed,
  WhiteLevel,
  BlackLevel,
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
  Count,
};

struct Meaning {
  Column column = Column::Unknown;
  int rank = 0;          // Of two columns with one meaning, the lower rank counts.
  bool own = false;      // The name is that of our own record.
  std::string_view tag;  // For those that become one.
};

// The one table of names, for every format. Case and punctuation do not count, so the path of a nested value
// is a name like any other.
class FieldNames {
 public:
  FieldNames() = default;
  // Each choice is a name of the table, and the column that shall mean the same. Throws UsageError.
  explicit FieldNames(const std::vector<std::pair<std::string, std::string>>& choices);

  bool are_usual() const { return chosen_.empty(); }
  Meaning meaning_of(std::string_view name) const;
  std::string first_missing(
      const std::vector<std::string>& names) const;  // Of the chosen columns, or nothing.

 private:
  std::vector<std::pair<std::string, Meaning>> chosen_;
};

}  // namespace plypipe::inline formats
