#include "tensors/record.hpp"

#include <algorithm>
#include <cmath>

#include "chess/outcome.hpp"

namespace plypipe::tensors {
namespace {

int sign_for_white(Result result) {
  return int{result == Result::WhiteWins} - int{result == Result::BlackWins};
}

std::int64_t plies_left(const TensorRecord& record) { return std::int64_t{record.plies} - 1 - record.ply; }

}  // namespace

WhiteScore WhiteScore::of(Eval eval, Color mover) {
  if (!eval.is_mate())
    return {static_cast<std::int16_t>(std::clamp(eval.for_white, -kMostCentipawns, kMostCentipawns))};
  constexpr int kMostMoves = kMate - kMostCentipawns - 1;
  const int moves = std::clamp(eval.for_white, -kMostMoves, kMostMoves);
  const bool white_mates = moves == 0 ? mover == Black : moves > 0;
  return {static_cast<std::int16_t>((white_mates ? kMate : -kMate) - moves)};
}

WhiteScore WhiteScore::scaled(double factor) const {
  if (std::abs(for_white) > kMostCentipawns) return *this;
  return {static_cast<std::int16_t>(
      std::clamp<long>(std::lround(for_white * factor), -kMostCentipawns, kMostCentipawns))};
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

std::optional<Label> label_named(std::string_view name) {
  for (const auto& [word, label] : kLabelNames)
    if (word == name) return label;
  return std::nullopt;
}

std::optional<float> label_of(const TensorRecord& record, Label label) {
  const std::int64_t sign = sign_for_white(record.result());
  switch (label) {
    case Label::Progress:
      if (record.result() != Result::Unknown) return static_cast<double>(sign * record.ply) / record.plies;
      break;
    case Label::Result:
      if (record.result() != Result::Unknown) return sign;
      break;
    case Label::Eval:
      if (record.score.known()) return record.score.for_white;
      break;
    case Label::Mate:
      if (record.ends_in_mate())
        return mating_side(record) == White ? plies_left(record) : -plies_left(record);
      break;
  }
  return std::nullopt;
}

std::string_view lack_of(Label label) {
  if (label == Label::Eval) return "without an eval";
  return label == Label::Mate ? "of games that do not end in checkmate" : "of games without a result";
}

Color mating_side(const TensorRecord& record) {
  return plies_left(record) % 2 == 0 ? ~record.mover() : record.mover();
}

}  // namespace plypipe::tensors
