#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "chess/history.hpp"
#include "formats/reader.hpp"
#include "tensors/record.hpp"

namespace plypipe::tensors {

// Steps through the positions after each move of a game, which must outlive it. A record of a position
// has that one.
class GamePositions {
 public:
  explicit GamePositions(const Game& game) : game_(game), position_(game.start), record_(game_record(game)) {}

  bool advance();  // Call it before the first position too. False after the last.

  const Position& position() const { return position_; }
  TensorRecord& record() { return record_; }  // Its label is left to the caller.
  const TensorRecord& record() const { return record_; }
  std::optional<Eval> eval() const;

 private:
  const Game& game_;
  Position position_;
  TensorRecord record_;
  std::uint32_t played_ = 0;
};

// The positions that a dataset does without.
struct DropRules {
  std::uint32_t early_plies = 0;
  bool checks = false;
  bool captures = false;  // The move played next captures or promotes.
  bool hanging = false;   // The mover has a capture or promotion that wins material by static exchange.
  bool repeats = false;   // The position has occurred before in its game.
};

// Applies the rules to one game.
class PositionFilter {
 public:
  PositionFilter(const DropRules& rules, const Position& start) : rules_(rules), repetitions_(start) {}

  void reach(const Position& position);  // Call it after every move.
  // Of the position last reached, which has so many `earlier` ones in the dataset's view of the game.
  bool drops(const Position& position, Move next, std::size_t earlier) const;

 private:
  DropRules rules_;
  Repetitions repetitions_;
};

struct NamedPosition {
  std::string id;  // The game's id, or else its hash; for a FEN, the FEN.
  Position position;
  std::optional<TensorRecord> record;  // A FEN has none.
};

class PositionReader {
 public:
  virtual ~PositionReader() = default;

  // Replaces the batch with the next few positions, which may be none. False at the end.
  virtual bool next(std::vector<NamedPosition>& batch) = 0;
};

// Reads a file of FENs (one a line), games or tensors, recognised by content. A bad FEN is treated as a bad
// game is. The settings and the log must outlive the reader.
std::unique_ptr<PositionReader> open_positions(const std::string& path, const InputOptions& settings,
                                               const Log& log);

}  // namespace plypipe::tensors
