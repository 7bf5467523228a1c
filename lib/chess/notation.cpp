#include "chess/notation.hpp"

#include <array>
#include <cstring>

#include "chess/outcome.hpp"

namespace plypipe {
namespace {

constexpr auto kSquareNames = [] {
  std::array<std::array<char, 2>, 64> names{};
  for (int square = 0; square < 64; ++square)
    names[square] = {static_cast<char>('a' + square % 8), static_cast<char>('1' + square / 8)};
  return names;
}();

// The file, the rank or both, if another piece of the same type could make the move too.
void append_disambiguation(std::string& out, const Position& position, Move move) {
  const Square from = move.from();
  const PieceType type = position.type_on(from);
  const Bitboard others = position.pieces(position.mover(), type) ^ bit(from);
  Bitboard rivals = 0;
  for (const Square other : Squares(piece_attacks(type, move.to(), position.occupied()) & others))
    if (position.keeps_king_safe({other, move.to()})) rivals |= bit(other);
  if (rivals == 0) return;

  const bool file_shared = (rivals & file_squares(file_of(from))) != 0;
  const bool rank_shared = (rivals & rank_squares(rank_of(from))) != 0;
  if (!file_shared || rank_shared) out += kSquareNames[from][0];
  if (file_shared) out += kSquareNames[from][1];
}

}  // namespace

std::string square_name(Square square) { return {kSquareNames[square].data(), 2}; }

Square parse_square(std::string_view text) {
  if (text.size() != 2 || text[0] < 'a' || text[0] > 'h' || text[1] < '1' || text[1] > '8') return NoSquare;
  return square_at(text[0] - 'a', text[1] - '1');
}

std::string to_uci(Move move, bool chess960) {
  std::string text;
  append_uci(text, {&move, 1}, chess960);
  return text;
}

void append_uci(std::string& out, std::span<const Move> moves, bool chess960) {
  if (moves.empty()) return;
  const std::size_t start = out.size();
  out.resize(start + 6 * moves.size());
  char* at = out.data() + start;
  for (const Move move : moves) {
    std::memcpy(at, kSquareNames[move.from()].data(), 2);
    std::memcpy(at + 2, kSquareNames[move.to()].data(), 2);
    at += 4;
    if (move.kind() != Move::Normal) [[unlikely]] {
      std::memcpy(at - 2, kSquareNames[uci_target(move, chess960)].data(), 2);
      if (move.kind() == Move::Promotion) *at++ = kPieceLetters[6 + move.promotion()];
    }
    *at++ = ' ';
  }
  out.resize(at - 1 - out.data());
}

std::string to_san(const Position& position, Move move) {
  std::string text;
  if (move.kind() == Move::Castling) {
    text = move.to() > move.from() ? "O-O" : "O-O-O";
  } else {
    if (const PieceType type = position.type_on(move.from()); type != Pawn) {
      text += kPieceLetters[type];
      append_disambiguation(text, position, move);
    } else if (position.is_capture(move)) {
      text += kSquareNames[move.from()][0];
    }
    if (position.is_capture(move)) text += 'x';
    text += kSquareNames[move.to()][0];
    text += kSquareNames[move.to()][1];
    if (move.kind() == Move::Promotion) (text += '=') += kPieceLetters[move.promotion()];
  }
  if (const Position next = after(position, move); next.in_check()) text += has_legal_move(next) ? '+' : '#';
  return text;
}

}  // namespace plypipe
