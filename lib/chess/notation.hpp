#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/pen.hpp"
#include "chess/position.hpp"

namespace plypipe::inline chess {

std::string square_name(Square square);
Square parse_square(std::string_view text);  // NoSquare unless the text is like "e4".

// The square that UCI gives as a move's target: castling is e1g1, but king-takes-rook in Chess960.
constexpr Square uci_target(Move move, bool chess960) {
  return move.kind() == Move::Castling && !chess960 ? castled_king(move) : move.to();
}

std::string to_uci(Move move, bool chess960);
// Appends the moves with a space between each two.
void append_uci(std::string& out, std::span<const Move> moves, bool chess960);

// Standard algebraic notation, with + or #. The move must be legal in the position.
std::string to_san(const Position& position, Move move);
void put_san_and_play(Pen& pen, Position& position, Move move);
inline constexpr std::size_t kLongestSan = 7;

// Reads FEN, X-FEN or Shredder-FEN. Fields after the side to move may be missing, and EPD operations
// may stand in place of the counters, or give them. Castling rights that name a file mean Chess960 in any
// case. Throws Error with the cause.
Position parse_fen(std::string_view fen, bool chess960 = false);

// Chess960 castling rights are written as files (Shredder-FEN), so the text tells which game it is.
// The en passant square appears only when the capture is legal.
std::string to_fen(const Position& position);

void append_fen(std::string& out, const Position& position);

const std::vector<Move>& possible_moves();  // All 1,968 that UCI can spell, in the order of their texts.

// Numbers those moves as the UCI vocabulary does, whose first ids are for other tokens.
class MoveIds {
 public:
  static constexpr std::uint16_t kFirst = 144, kEnd = kFirst + 1968;

  MoveIds();
  std::uint16_t of(Move move, bool chess960) const {
    return by_bits_[(move.kind() == Move::Promotion ? move : Move(move.from(), uci_target(move, chess960)))
                        .bits()];
  }

 private:
  std::vector<std::uint16_t> by_bits_;
};

const MoveIds& move_ids();

}  // namespace plypipe::inline chess
