#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "games/classes.hpp"

namespace plypipe::report {

// What the tables need of one game. Worked out on any thread, and handed as bytes to the one that counts.
struct GameFacts {
  struct Name {
    std::uint64_t key = 0;  // A hash of the whole name.
    std::string_view text;  // Its start; empty if it is unknown.
  };

  std::array<int, 2> elo{};  // By colour; 0 is unknown.
  double expected = 0;       // White's score by Elo's formula, if the game is rated.
  Result result = Result::Unknown;
  Speed speed = Speed::Unknown;
  Ending ending = Ending::Unfinished;
  int plies = 0, year = 0;
  Move first_move;  // Only if `from_start`.
  bool from_start = false;
  std::array<Name, 2> players;
  Name opening;

  bool rated() const { return elo[White] > 0 && elo[Black] > 0; }
};

void append_facts(const Game& game, std::string& bytes);
GameFacts load_facts(std::string_view bytes);  // Its names point into the bytes.

// The Opening tag without its variation, or else the ECO code.
std::string_view opening_of(const Game& game);

}  // namespace plypipe::report
