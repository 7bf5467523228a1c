#include "chess/position.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"

namespace plypipe::inline chess {
namespace {

constexpr int kStandardStartNumber = 518;

Setup start_setup(int number) {
  std::array<PieceType, 8> row{};
  row.fill(NoPiece);
  const auto put_on_free_file = [&row](PieceType type, int skipped) {
    for (PieceType& place : row)
      if (place == NoPiece && skipped-- == 0) place = type;
  };
  constexpr std::array<std::pair<int, int>, 10> kKnightPairs{
      {{0, 1}, {0, 2}, {0, 3}, {0, 4}, {1, 2}, {1, 3}, {1, 4}, {2, 3}, {2, 4}, {3, 4}}};

  row[number % 4 * 2 + 1] = Bishop;
  row[number / 4 % 4 * 2] = Bishop;
  put_on_free_file(Queen, number / 16 % 6);
  put_on_free_file(Knight, kKnightPairs.at(number / 96).second);
  put_on_free_file(Knight, kKnightPairs.at(number / 96).first);
  for (const PieceType type : {Rook, King, Rook}) put_on_free_file(type, 0);

  Setup setup;
  for (int file = 0; file < 8; ++file) {
    setup.put(White, row[file], square_at(file, 0));
    setup.put(White, Pawn, square_at(file, 1));
    setup.put(Black, Pawn, square_at(file, 6));
    setup.put(Black, row[file], square_at(file, 7));
  }
  setup.castling_rooks = setup.by_type[Rook];
  return setup;
}

const Position& standard_start() {
  static const Position start(start_setup(kStandardStartNumber));
  return start;
}

// Of the rooks that claim the right to castle, the outermost on each side of a king at home.
Bitboard possible_castling(const Position& position, Color color, Bitboard claimed) {
  const Square king = position.king(color);
  Bitboard rooks = claimed & position.pieces(color, Rook) & rank_squares(back_rank(color));
  if (rank_of(king) != back_rank(color)) return 0;
  if (!position.chess960()) rooks &= file_of(king) == 4 ? file_squares(0) | file_squares(7) : 0;
  const Bitboard left = rooks & (bit(king) - 1), right = rooks ^ left;
  return (left != 0 ? bit(first_square(left)) : 0) | (right != 0 ? bit(last_square(right)) : 0);
}

bool double_push_skipped(const Position& position, Square square) {
  const Color mover = position.mover();
  if (square == NoSquare || rank_of(square) != (mover == White ? 5 : 2)) return false;
  const Square origin = square_at(file_of(square), mover == White ? 6 : 1);
  const Square pawn = square_at(file_of(square), mover == White ? 4 : 3);
  return has(position.pieces(~mover, Pawn), pawn) && (position.occupied() & (bit(square) | bit(origin))) == 0;
}

}  // namespace

Position::Position() : Position(standard_start()) {}

Position::Position(const Setup& setup)
    : halfmove_clock_(setup.halfmove_clock),
      move_number_(setup.move_number),
      mover_(setup.mover),
      chess960_(setup.chess960) {
  types_.fill(NoPiece);
  for (const Color color : {White, Black})
    for (const PieceType type : {Pawn, Knight, Bishop, Rook, Queen, King})
      for (const Square square : Squares(setup.by_color[color] & setup.by_type[type])) {
        if (types_[square] != NoPiece) throw Error("two pieces share a square");
        toggle(color, type, square);
      }

  for (const Color color : {White, Black}) {
    if (pieces(color, King) == 0 || several(pieces(color, King))) throw Error("each side needs one king");
    castling_rooks_ |= possible_castling(*this, color, setup.castling_rooks);
  }
  if ((pieces(Pawn) & kBackRanks) != 0) throw Error("a pawn is on the first or last rank");
  if (attackers(mover_, king(~mover_), occupied()) != 0) throw Error("the waiting side is in check");
  if (double_push_skipped(*this, setup.en_passant)) passed_ = bit(setup.en_passant);
}

Square Position::castling_rook(Color color, Wing wing) const {
  const Bitboard left_of_king = pieces(color, King) - 1;
  const Bitboard rook =
      castling_rooks_ & by_color_[color] & (wing == Wing::Queenside ? left_of_king : ~left_of_king);
  return rook != 0 ? first_square(rook) : NoSquare;
}

Move Position::castling(Wing wing) const {
  const Square rook = castling_rook(mover_, wing);
  if (rook == NoSquare) return {};
  const Move move(king(mover_), rook, Move::Castling);
  const Bitboard way = between(move.from(), castled_king(move)) | bit(castled_king(move)) |
                       between(rook, castled_rook(move)) | bit(castled_rook(move));
  return (way & (occupied() ^ bit(move.from()) ^ bit(rook))) == 0 ? move : Move{};
}

bool Position::special_keeps_king_safe(Move move) const {
  if (move.kind() == Move::EnPassant) {
    const Bitboard victim = bit(en_passant_victim(move));
    const Bitboard blockers = occupied() ^ bit(move.from()) ^ bit(move.to()) ^ victim;
    return (attackers(~mover_, king(mover_), blockers) & ~victim) == 0;
  }
  const Square target = castled_king(move);
  for (const Square square : Squares(between(move.from(), target) | bit(move.from())))
    if (attackers(~mover_, square, occupied()) != 0) return false;
  // In Chess960 the rook may have been shielding the king's new square.
  const Bitboard blockers = (occupied() ^ bit(move.from()) ^ bit(move.to())) | bit(castled_rook(move));
  return attackers(~mover_, target, blockers) == 0;
}

Square Position::legal_en_passant() const {
  const Square target = first_square(passed_);
  for (const Square from : Squares(pawn_attacks(~mover_, target) & pieces(mover_, Pawn)))
    if (special_keeps_king_safe({from, target, Move::EnPassant})) return target;
  return NoSquare;
}

void Position::toggle(Color color, PieceType type, Square square) {
  by_type_[type] ^= bit(square);
  by_color_[color] ^= bit(square);
  types_[square] = has(by_color_[color], square) ? type : NoPiece;
}

void Position::play_special(Move move) {
  const Square from = move.from(), to = move.to();
  toggle(mover_, types_[from], from);
  if (move.kind() == Move::Castling) {
    toggle(mover_, Rook, to);
    toggle(mover_, King, castled_king(move));
    toggle(mover_, Rook, castled_rook(move));
    castling_rooks_ &= ~rank_squares(back_rank(mover_));
  } else if (move.kind() == Move::EnPassant) {
    toggle(~mover_, Pawn, en_passant_victim(move));
    toggle(mover_, Pawn, to);
  } else {
    if (types_[to] != NoPiece) toggle(~mover_, types_[to], to);
    toggle(mover_, move.promotion(), to);
    castling_rooks_ &= ~bit(to);
  }
  passed_ = 0;
  end_turn(move.kind() != Move::Castling);
}

void Position::pass() {
  passed_ = 0;
  end_turn(false);
}

bool Position::same_placement_and_rights(const Position& other) const {
  return std::equal(by_type_.begin(), by_type_.begin() + NoPiece, other.by_type_.begin()) &&
         by_color_ == other.by_color_ && mover_ == other.mover_ && castling_rooks_ == other.castling_rooks_ &&
         en_passant() == other.en_passant();
}

bool Position::is_standard_start() const {
  return !chess960_ && halfmove_clock_ == 0 && move_number_ == 1 &&
         same_placement_and_rights(standard_start());
}

Position chess960_start(int number) {
  Setup setup = start_setup(number);
  setup.chess960 = true;
  return Position(setup);
}

}  // namespace plypipe::inline chess
