#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "games/notes.hpp"

namespace plypipe::inline formats {

struct WrittenSigns {
  std::vector<Sign> signs;
  std::string others;  // Symbols for which PGN has no number.
};

// Reads "$14", or the signs that end a word, as in "Nf3!?", "+/-" and "e4⩲".
WrittenSigns signs_ending(std::string_view word);

}  // namespace plypipe::inline formats
