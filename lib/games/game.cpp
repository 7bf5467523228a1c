#include "games/game.hpp"

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "chess/notation.hpp"

namespace plypipe::inline games {

std::string_view result_text(Result result) {
  switch (result) {
    case Result::WhiteWins: return "1-0";
    case Result::BlackWins: return "0-1";
    case Result::Draw: return "1/2-1/2";
    case Result::Unknown: break;
  }
  return "*";
}

std::string_view Game::tag(std::string_view name) const {
  for (const Tag& candidate : tags)
    if (candidate.name == name) return candidate.value;
  return {};
}

Position Game::final_position() const {
  Position position = start;
  for (const Move move : moves) position.play(move);
  return position;
}

void Game::clear() {
  for (std::string* text : {&id, &white, &black, &date, &time_control, &termination, &eco, &other_json})
    text->clear();
  white_elo = black_elo = std::nullopt;
  result = Result::Unknown;
  start = Position();
  moves.clear();
  clocks.clear();
  evals.clear();
  tags.clear();
}

std::uint64_t hash_of_play(const Game& game) {
  const std::uint64_t start = game.start.is_standard_start() ? 0 : hash_bytes(to_fen(game.start));
  return hash_bytes(bytes_of_all(std::span(game.moves)), start);
}

}  // namespace plypipe::inline games
