#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "chess/types.hpp"

namespace plypipe::inline games {

// How a search divides its trust among the moves of one position. The shares add up to about 1.
struct MoveShare {
  Move move;
  float share;

  bool operator==(const MoveShare&) const = default;
};
using MoveShares = std::vector<MoveShare>;

// PGN's numeric annotation glyphs. Any other number is one too.
enum class Sign : std::uint16_t { Good = 1, Mistake, Brilliant, Blunder, Interesting, Dubious };

struct Variation;

// What stands beside one move of a line, in the order in which PGN has it.
struct PlyNote {
  // Of the move, from 0. A note one past the last move has only `before`: the comments that end the line.
  std::size_t index = 0;
  std::vector<std::string> before;  // Comments at the start of the line, or after the last move's variations.
  std::vector<Sign> signs;
  std::vector<std::string> comments;  // In the main line they lack the clock and the eval, which are fields.
  MoveShares shares;                  // Of the position in which the move is made.
  std::vector<Variation> variations;  // Each takes the place of the move.

  bool operator==(const PlyNote&) const = default;
};

using Notes = std::vector<PlyNote>;  // Sparse, and sorted by `index`.

struct Variation {
  std::vector<Move> moves;  // All legal.
  Notes notes;
  std::string text;  // In place of those two, the movetext of a variation that cannot be played.

  bool operator==(const Variation&) const = default;
};

PlyNote& note_at(Notes& notes, std::size_t index);  // Adds an empty one if there is none.
void remove_empty(Notes& notes);

// Where a sign or a variation goes that follows so many plies: one before any move is about the first.
constexpr std::size_t index_after(std::size_t plies) { return plies == 0 ? 0 : plies - 1; }

// Calls `edit` with each comment, those in variations too, and removes the ones that it leaves empty.
void edit_comments(Notes& notes, const std::function<void(std::string&)>& edit);

// Removes from a comment each "[%name argument]" that `chosen` picks.
void erase_commands(std::string& comment,
                    const std::function<bool(std::string_view name, std::string_view argument)>& chosen);

}  // namespace plypipe::inline games
