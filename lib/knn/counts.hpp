#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "formats/reader.hpp"
#include "games/game.hpp"

namespace plypipe::knn {

using Rating = std::uint16_t;

// A game's first move as UCI spells it: origin + 64 * target + 4096 * promotion (knight 1 to queen 4).
// 0 is a game without moves. Model files hold these numbers.
enum class FirstMove : std::uint16_t {};

FirstMove first_move_of(const Game& game);
std::string first_move_text(FirstMove move);

// Unknown if the game has none, or one that no Rating can hold.
std::optional<Rating> rating_of(const Game& game, Color color);

// All that the model keeps of a game.
struct Cell {
  FirstMove first_move;
  Result result;
  Rating white, black;

  Rating rating(Color color) const { return color == White ? white : black; }
  auto operator<=>(const Cell&) const = default;
};

std::optional<Cell> cell_of(const Game& game);  // Needs both ratings.

struct Count {
  Cell cell;
  std::uint32_t games;

  bool operator==(const Count&) const = default;
};

// Sorted by cell, with each cell once.
using Counts = std::vector<Count>;

std::uint64_t total_games(const Counts& counts);

// Counts games in memory that grows with the distinct cells alone.
class Counter {
 public:
  void add(Count count);  // Throws Error if a cell passes 2^32 - 1 games.
  Counts finish();

 private:
  void compact();

  Counts counts_;
  std::size_t sorted_ = 0;  // So many at the front are in order.
};

// Counts the games that have both ratings, and reports the others. Throws Error if none has.
Counts count_games(const InputOptions& input, const Log& log);

}  // namespace plypipe::knn
