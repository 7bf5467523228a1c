#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/source.hpp"
#include "tokens/vocabulary.hpp"

namespace plypipe {

// Reads the output of pgn2tokens, as text or as 16-bit ids, which it tells apart by content. `visit` gets
// each game's words, without begin and end tokens; an Error that it throws gains the game's place. `ids`
// gives ids their meaning. Throws TruncatedError for a cut-off stream, after visiting its whole games.
void read_token_games(Input input, const Vocabulary& ids,
                      const std::function<void(const std::vector<std::string_view>&)>& visit);

}  // namespace plypipe
