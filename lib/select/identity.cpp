#include "select/identity.hpp"

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "chess/notation.hpp"
#include "io/encoding.hpp"

namespace plypipe::select {

std::uint64_t identity_of(const Game& game) {
  if (!game.id.empty()) return hash_bytes(game.id);
  return hash_bytes(game.white, hash_bytes(game.black, hash_bytes(game.date, hash_of_play(game))));
}

bool has_play(const Game& game) { return !game.moves.empty() || !game.start.is_standard_start(); }

std::uint64_t play_key(const Game& game) {
  if (!has_play(game)) return identity_of(game);
  std::uint64_t start = 0;
  if (!game.start.same_placement_and_rights(Position())) {
    const std::string fen = to_fen(game.start);
    start = hash_bytes(std::string_view(fen).substr(0, fen.rfind(' ', fen.rfind(' ') - 1)));
  }
  return hash_bytes(bytes_of_all(std::span(game.moves)), start);
}

std::optional<std::uint64_t> player_key(const Game& game, Color side) {
  if (game.player(side).empty()) return std::nullopt;
  return hash_bytes(fold_case(game.player(side)));
}

}  // namespace plypipe::select
