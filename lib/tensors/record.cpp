#include "tensors/record.hpp"

#include <algorithm>
#include <cmath>

#include "chess/outcome.hpp"

namespace plypipe {

WhiteScore white_score(Eval eval, Color mover) {
  if (!eval.is_mate()) return std::clamp<int>(eval.for_white, -kMostCentipawns, kMostCentipawns);
  constexpr int kMostMoves = kMateScore - kMostCentipawns - 1;
  const int moves = std::clamp(eval.for_white, -kMostMoves, kMostMoves);
  const bool white_mates = moves == 0 ? mover == Black : moves > 0;
  return static_cast<WhiteScore>((white_mates ? kMateScore : -kMateScore) - moves);
}

WhiteScore scaled(WhiteScore score, double factor) {
  if (std::abs(score) > kMostCentipawns) return score;
  return static_cast<WhiteScore>(
      std::clamp<long>(std::lround(score * factor), -kMostCentipawns, kMostCentipawns));
}

void TensorRecord::set_position(const Position& position) {
  black = position.pieces(Black);
  type_bits = {position.pieces(Pawn) | position.pieces(Bishop) | position.pieces(Queen),
               position.pieces(Knight) | position.pieces(Bishop) | position.pieces(King),
               position.pieces(Rook) | position.pieces(Queen) | position.pieces(King)};
  halfmove_clock = position.halfmove_clock();
  move_number = position.move_number();
  castling_files = {static_cast<std::uint8_t>(position.castling_rooks()),
                    static_cast<std::uint8_t>(position.castling_rooks() >> 56)};
  en_passant = position.en_passant();
  flags = (flags & ~(BlackToMove | Chess960)) | (position.mover() == Black ? BlackToMove : 0) |
          (position.chess960() ? Chess960 : 0);
}

Position TensorRecord::position() const {
  Setup setup{.by_color = {pieces(White), pieces(Black)},
              .castling_rooks = castling_files[White] | Bitboard{castling_files[Black]} << 56,
              .en_passant = en_passant,
              .mover = mover(),
              .chess960 = (flags & Chess960) != 0,
              .halfmove_clock = halfmove_clock,
              .move_number = move_number};
  for (const PieceType type : {Pawn, Knight, Bishop, Rook, Queen, King}) setup.by_type[type] = pieces(type);
  return Position(setup);
}

bool TensorRecord::is_well_formed() const {
  const auto just_one = [](Bitboard set) { return set != 0 && !several(set); };
  const Bitboard kings = pieces(King), no_such_type = type_bits[0] & type_bits[1] & type_bits[2];
  return (flags & IsPosition) != 0 && just_one(kings & black) && just_one(kings & ~black) &&
         no_such_type == 0 && (black & ~occupied()) == 0 && en_passant <= NoSquare && ply < plies &&
         std::isfinite(label);
}

TensorRecord game_record(const Game& game) {
  TensorRecord record{.game = hash_of_play(game), .plies = static_cast<std::uint32_t>(game.moves.size())};
  record.flags |= static_cast<int>(game.result) << TensorRecord::kResultShift;
  if (is_checkmate(game.final_position())) record.flags |= TensorRecord::EndsInMate;
  return record;
}

}  // namespace plypipe
