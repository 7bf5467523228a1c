#include "knn/fit.hpp"

#include <fmt/core.h>

#include "base/bytes.hpp"
#include "base/error.hpp"

namespace plypipe::knn {

Counts count_games(const GameInput& input, const Log& log) {
  Counter counter;
  std::uint64_t unrated = 0;
  map_games(input,
            {.detail = {.tags = false, .annotations = false},
             .render = [](const Game& game, std::string& out) { out += bytes_of(cell_of(game)); },
             .emit =
                 [&](std::string_view bytes) {
                   if (const auto cell = load<std::optional<Cell>>(&bytes.front())) {
                     counter.add({*cell, 1});
                   } else {
                     ++unrated;
                   }
                   return true;
                 }},
            log);

  Counts counts = counter.finish();
  if (counts.empty()) throw Error("no game has both players' ratings, so there is nothing to learn from");
  if (unrated > 0) log.note(fmt::format("games left out for lack of a rating: {}", unrated));
  return counts;
}

}  // namespace plypipe::knn
