#include "chess/history.hpp"

#include <algorithm>
#include <array>

#include "base/random.hpp"

namespace plypipe::inline chess {
namespace {

// [colour][type][square], with zeros for NoPiece.
constexpr auto kPieceKeys = [] {
  std::array<std::array<std::array<std::uint64_t, 64>, 7>, 2> keys{};
  Random random(Seed{960});
  for (auto& of_color : keys)
    for (int type = Pawn; type <= King; ++type)
      for (std::uint64_t& key : of_color[type]) key = random.bits();
  return keys;
}();

std::uint64_t pieces_key(const Position& position, Bitboard squares) {
  std::uint64_t key = 0;
  for (const Square square : Squares(squares))
    key ^= kPieceKeys[position.color_on(square)][position.type_on(square)][square];
  return key;
}

// Castling rooks stand on the back ranks, which leaves the middle bits free for the rest.
std::uint64_t rights_key(const Position& position) {
  return scramble(position.castling_rooks() | Bitboard{position.en_passant()} << 16 |
                  Bitboard{position.mover()} << 32);
}

}  // namespace

PositionKey position_key(const Position& position) {
  return PositionKey{pieces_key(position, position.occupied()) ^ rights_key(position)};
}

PositionKey updated_key(PositionKey key, const Position& position, const Position& next) {
  // The kings' term catches a Chess960 king and rook that swap squares.
  const Bitboard changed = (position.pieces(White) ^ next.pieces(White)) |
                           (position.pieces(Black) ^ next.pieces(Black)) |
                           (position.pieces(King) ^ next.pieces(King));
  return PositionKey{static_cast<std::uint64_t>(key) ^ pieces_key(position, changed) ^
                     pieces_key(next, changed) ^ rights_key(position) ^ rights_key(next)};
}

void Repetitions::add(const Position& next) {
  if (next.halfmove_clock() == 0) keys_.clear();
  keys_.push_back(position_key(next));
}

int Repetitions::occurrences(PositionKey key) const {
  return static_cast<int>(std::count(keys_.begin(), keys_.end(), key));
}

void History::play(Move move) {
  moves.push_back(move);
  now.play(move);
  repetitions.add(now);
}

History replay(const Position& start, std::span<const Move> moves) {
  History game{start};
  for (const Move move : moves) game.play(move);
  return game;
}

}  // namespace plypipe::inline chess
