#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "games/reader.hpp"
#include "io/line_reader.hpp"
#include "io/output.hpp"

// The puzzle database of Lichess is CSV that begins PuzzleId,FEN,Moves,Rating; older dumps lack the header.

namespace plypipe {

struct PuzzleColumns {
  std::size_t id = 0, fen = 1, moves = 2, rating = 3;
  std::size_t count = 4;  // A row with fewer has been cut off.
};

// A puzzle is a game whose first move sets the task. The solver plays the second, the fourth and so on.
// Its rating stands as the solver's. Throws Error with the cause.
Game parse_puzzle(std::string_view line, const PuzzleColumns& columns);

// Judges by the first line, without using it up.
bool holds_puzzles(Input& input);

// Treats a bad puzzle as a game reader treats a bad game.
class PuzzleReader {
 public:
  // `first` is the first of `input.paths`, already open.
  PuzzleReader(Input first, GameInput input, const Log& log);

  std::optional<Game> next();
  std::optional<double> share_read() const;

 private:
  std::optional<std::string_view> next_line();
  void reject(std::string_view line, std::string_view cause);
  void finish();

  GameInput input_;
  const Log& log_;
  std::size_t files_opened_ = 1;
  std::optional<LineReader> lines_;
  PuzzleColumns columns_;
  std::optional<Output> rejects_;
  std::uint64_t good_ = 0, bad_ = 0;
};

}  // namespace plypipe
