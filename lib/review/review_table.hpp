#pragma once

#include <string_view>
#include <vector>

#include "engine/engine.hpp"
#include "evaluation/game_moves.hpp"
#include "formats/writer.hpp"

namespace plypipe::review {

// Those of gamemoves(1), and then the review's own.
const std::vector<std::string_view>& review_column_names();

struct ReviewSettings {
  engine::Factory engine;
  engine::Spec engine_spec;  // By which the cache knows it.
  std::string cache_path;
  engine::Limits limits;             // Of a quick search.
  std::vector<std::size_t> columns;  // Among the names. None means the usual ones.
  evaluation::MoveRows rows;
  std::optional<int> rating;          // The peers', in place of the mover's.
  std::shared_ptr<Output> annotated;  // For the games with their marks, if they are wanted.
  GameFormat annotated_format = GameFormat::Pgn;
  int retries = 3;
  unsigned jobs = 1;
};

// Writes the table of gamereview(1). A game that the engine cannot take is left out, or with `input.strict`
// is an Error.
void write_reviews(const ReviewSettings& settings, const InputOptions& input, Output& out, const Log& log);

}  // namespace plypipe::review
