#pragma once

#include <array>
#include <cstdint>

#include "chess/attacks.hpp"

namespace plypipe::inline chess {

// A position as it was written down, which may be impossible.
struct Setup {
  std::array<Bitboard, 6> by_type{};
  std::array<Bitboard, 2> by_color{};
  Bitboard castling_rooks = 0;
  Square en_passant = NoSquare;
  Color mover = White;
  bool chess960 = false;
  std::uint16_t halfmove_clock = 0;
  std::uint16_t move_number = 1;

  void put(Color color, PieceType type, Square square) {
    by_type[type] |= bit(square);
    by_color[color] |= bit(square);
  }
};

// A position that can be played from. Copy it to keep it: there is no taking back.
class Position {
 public:
  Position();  // The standard start.
  // Drops impossible castling and en passant rights. Throws Error unless each side has one king,
  // no pawn is on a back rank, and the waiting side is not in check. Any amount of material is fine.
  explicit Position(const Setup& setup);

  Color mover() const { return mover_; }
  Bitboard occupied() const { return by_color_[White] | by_color_[Black]; }
  Bitboard pieces(Color color) const { return by_color_[color]; }
  Bitboard pieces(PieceType type) const { return by_type_[type]; }
  Bitboard pieces(Color color, PieceType type) const { return by_color_[color] & by_type_[type]; }
  PieceType type_on(Square square) const { return types_[square]; }
  Color color_on(Square square) const { return static_cast<Color>(has(by_color_[Black], square)); }
  Square king(Color color) const { return first_square(pieces(color, King)); }

  // The rooks, of both colours, that may still castle.
  Bitboard castling_rooks() const { return castling_rooks_; }
  Square castling_rook(Color color, Wing wing) const;  // NoSquare without the right.
  // The square to which a pawn can legally capture en passant, or NoSquare.
  Square en_passant() const { return passed_ == 0 ? NoSquare : legal_en_passant(); }
  bool chess960() const { return chess960_; }  // Decides how castling is written, nothing more.
  int halfmove_clock() const { return halfmove_clock_; }
  int move_number() const { return move_number_; }

  // The pieces of one colour that attack a square, if `blockers` were the occupied squares.
  Bitboard attackers(Color color, Square square, Bitboard blockers) const {
    return by_color_[color] &
           ((pawn_attacks(~color, square) & by_type_[Pawn]) | (knight_attacks(square) & by_type_[Knight]) |
            (king_attacks(square) & by_type_[King]) |
            (bishop_attacks(square, blockers) & (by_type_[Bishop] | by_type_[Queen])) |
            (rook_attacks(square, blockers) & (by_type_[Rook] | by_type_[Queen])));
  }
  bool in_check() const { return attackers(~mover_, king(mover_), occupied()) != 0; }
  bool is_capture(Move move) const {
    return has(by_color_[~mover_], move.to()) || move.kind() == Move::EnPassant;
  }

  // Whether a move that obeys its piece's way of moving is legal.
  bool keeps_king_safe(Move move) const {
    if (move.kind() == Move::EnPassant || move.kind() == Move::Castling) [[unlikely]]
      return special_keeps_king_safe(move);
    return step_keeps_king_safe(move.from(), move.to());
  }
  // The same for a move that changes two squares only.
  bool step_keeps_king_safe(Square from, Square to) const {
    const Square own_king = king(mover_), square = from == own_king ? to : own_king;
    const auto& reach = kAttacks.on_empty_board[mover_];
    const Bitboard enemies = by_color_[~mover_] & ~bit(to);
    const Bitboard leapers = (reach[Pawn][square] & by_type_[Pawn]) |
                             (reach[Knight][square] & by_type_[Knight]) |
                             (reach[King][square] & by_type_[King]);
    if ((leapers & enemies) != 0) return false;
    // Few sliders line up with a king, so looking at each is quicker than looking along every line.
    const Bitboard sliders = (reach[Bishop][square] & (by_type_[Bishop] | by_type_[Queen])) |
                             (reach[Rook][square] & (by_type_[Rook] | by_type_[Queen]));
    const Bitboard blockers = (occupied() ^ bit(from)) | bit(to);
    for (const Square slider : Squares(sliders & enemies))
      if ((between(square, slider) & blockers) == 0) return false;
    return true;
  }

  // The castling move to a wing if the right stands and the way is clear, or else no move.
  // It still has to pass keeps_king_safe.
  Move castling(Wing wing) const;

  void play(Move move);                                    // The move must be legal here.
  void play_step(PieceType type, Square from, Square to);  // The same for a Normal move of a known piece.
  // Plays up to `count` written moves, and stops before the first that is not an everyday one: castling, a
  // promotion, en passant, one with a rival that only a pin rules out, or an illegal one. `step_at(i, mover)`
  // gives each as a Step. Returns how many it played, and stores them. It is in steps.hpp.
  template <class StepAt>
  std::size_t play_steps(std::size_t count, const StepAt& step_at, Move* played);
  void pass();  // The null move of a search. The mover must not be in check.

  // Equal for positions that count as the same when looking for repetitions.
  bool same_placement_and_rights(const Position& other) const;
  bool is_standard_start() const;

 private:
  bool special_keeps_king_safe(Move move) const;
  Square legal_en_passant() const;
  void play_special(Move move);
  void toggle(Color color, PieceType type, Square square);
  void end_turn(bool resets_clock);

  std::array<Bitboard, 7> by_type_{};  // The entry for NoPiece absorbs writes and saves a branch.
  std::array<Bitboard, 2> by_color_{};
  Bitboard castling_rooks_ = 0;
  Bitboard passed_ = 0;  // The square that a double push has just skipped.
  std::array<PieceType, 64> types_{};
  std::uint16_t halfmove_clock_ = 0;
  std::uint16_t move_number_ = 1;
  Color mover_ = White;
  bool chess960_ = false;
};

inline void Position::end_turn(bool resets_clock) {
  halfmove_clock_ = static_cast<std::uint16_t>((halfmove_clock_ + 1) & (int{resets_clock} - 1));
  move_number_ = static_cast<std::uint16_t>(move_number_ + mover_);
  mover_ = ~mover_;
}

inline void Position::play(Move move) {
  if (move.kind() == Move::Normal) [[likely]] {
    play_step(types_[move.from()], move.from(), move.to());
  } else {
    play_special(move);
  }
}

// Takes no branch that depends on the position: a missed guess costs more than all of this.
inline void Position::play_step(PieceType type, Square from, Square to) {
  const PieceType victim = types_[to];
  const Bitboard ends = bit(from) | bit(to);
  const Bitboard if_pawn = -Bitboard{type == Pawn}, if_king = -Bitboard{type == King};

  by_type_[victim] &= ~bit(to);
  by_type_[type] ^= ends;
  by_color_[mover_] ^= ends;
  by_color_[~mover_] &= ~bit(to);
  types_[from] = NoPiece;
  types_[to] = type;
  castling_rooks_ &= ~(ends | (if_king & by_color_[mover_]));
  passed_ = ends << 8 & ends >> 8 & if_pawn;
  end_turn((int{type == Pawn} | int{victim != NoPiece}) != 0);
}

inline Position after(Position position, Move move) {
  position.play(move);
  return position;
}

// Start position `number` (0 to 959) in Scharnagl's numbering, in which 518 is the standard one.
Position chess960_start(int number);

}  // namespace plypipe::inline chess
