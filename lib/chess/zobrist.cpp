#include "chess/zobrist.hpp"

#include <array>

#include "base/random.hpp"

namespace plypipe {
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

}  // namespace plypipe
