#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "games/reader.hpp"
#include "io/output.hpp"
#include "io/rejects.hpp"
#include "io/source.hpp"

// The puzzle database of Lichess is CSV that begins PuzzleId,FEN,Moves,Rating; older dumps lack the header.

namespace plypipe::evaluation {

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
class PuzzleReader : public GameSource {
 public:
  // `first` is the first of `input.paths`, already open.
  PuzzleReader(Input first, InputOptions input, const Log& log);

  std::optional<Game> next() override;
  std::optional<double> share_read() const override;
  std::string unit() const override { return "puzzles"; }

 private:
  std::optional<std::string_view> next_line();

  InputOptions input_;
  const Log& log_;
  std::size_t files_opened_ = 1;
  std::optional<LineReader> lines_;
  PuzzleColumns columns_;
  RejectLog rejects_;
  std::uint64_t records_ = 0;
};

}  // namespace plypipe::evaluation
