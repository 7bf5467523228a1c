#pragma once

#include <span>
#include <string_view>

#include "formats/format.hpp"
#include "formats/row.hpp"

namespace plypipe::inline formats {

// What one source of tables or JSON records means by its columns.
struct Dialect {
  bool (*fits)(const Layout& layout);  // By what the source always writes.
  // Fills the sink's builder, which has the start already, and asks `admit`.
  void (*read)(const Row& row, GameSink& sink);

  std::string_view own_keys = {};  // Those of its JSON that we do not keep. Others are the user's.
  bool fen_is_start = false;       // Or else it may be the final position.

  // Where a record takes several rows: whether a row goes on with the last, and the one row that says what
  // they do.
  bool (*goes_on)(const Row& last, const Row& next) = nullptr;
  Row (*merge)(std::span<const Row> rows) = nullptr;
};

extern const Dialect kOurRecords, kLichessGames, kLichessPuzzles, kLichessEvals, kChessComGames, kMoveRows,
    kTable;

// The steps of kTable, from which the others are made.

// Names, ratings, dates and whatever else is a tag, and the user's own cells. So are those that fail
// `is_read`.
void read_fields(const Row& row, GameBuilder& builder,
                 bool (*is_read)(const Row&, std::size_t cell) = nullptr);
void read_time_control(const Row& row, GameBuilder& builder, bool surely_seconds = false);
bool read_result(const Row& row, GameBuilder& builder);  // False if the row has none.
// With the lists of clocks, evals and notes. False if the game was dropped or has a flaw.
bool read_moves(const Row& row, GameSink& sink, std::string_view moves);
void read_position(const Row& row, GameSink& sink);
void read_game_or_position(const Row& row, GameSink& sink);

// Records a status of Lichess, such as "outoftime", as a termination. Returns whether it is one of a game
// that was played to its end. Many tables are made from its games.
bool read_lichess_status(std::string_view status, GameBuilder& builder);

}  // namespace plypipe::inline formats
