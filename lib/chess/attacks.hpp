#pragma once

#include <array>

#include "chess/types.hpp"

namespace plypipe::inline chess {

// Sliders use "kindergarten" look-ups: one multiplication gathers the six inner squares of a line
// into an index. Their tables take 8 KB, where magic bitboards take 800 KB and time to fill.
struct AttackTables {
  using BySquare = std::array<Bitboard, 64>;

  std::array<std::array<BySquare, 6>, 2> on_empty_board;  // [colour][type]; for pawns, the captures.
  // [colour][type][to]: where a piece may come from, pawn pushes included and promotions left out.
  std::array<std::array<BySquare, 6>, 2> origins;
  BySquare diagonal, antidiagonal;
  std::array<std::array<Bitboard, 64>, 8> across_files;  // [file][index], repeated on every rank.
  std::array<std::array<Bitboard, 64>, 8> along_file_a;  // [rank][index]
  std::array<BySquare, 64> between;

  static constexpr unsigned index_across(Bitboard line) { return line * file_squares(1) >> 58; }
  static constexpr unsigned index_along(Bitboard file_a) { return file_a * 0x0080402010080400 >> 58; }
};

extern const AttackTables kAttacks;

inline Bitboard pawn_attacks(Color color, Square from) { return kAttacks.on_empty_board[color][Pawn][from]; }
inline Bitboard knight_attacks(Square from) { return kAttacks.on_empty_board[White][Knight][from]; }
inline Bitboard king_attacks(Square from) { return kAttacks.on_empty_board[White][King][from]; }

// Attacks along a line that has one square on each file.
inline Bitboard line_attacks(Square from, Bitboard line, Bitboard occupied) {
  return kAttacks.across_files[file_of(from)][AttackTables::index_across(occupied & line)] & line;
}

inline Bitboard bishop_attacks(Square from, Bitboard occupied) {
  return line_attacks(from, kAttacks.diagonal[from], occupied) |
         line_attacks(from, kAttacks.antidiagonal[from], occupied);
}

inline Bitboard rook_attacks(Square from, Bitboard occupied) {
  const unsigned index = AttackTables::index_along(occupied >> file_of(from) & file_squares(0));
  return line_attacks(from, rank_squares(rank_of(from)), occupied) |
         kAttacks.along_file_a[rank_of(from)][index] << file_of(from);
}

// For any type but a pawn.
inline Bitboard piece_attacks(PieceType type, Square from, Bitboard occupied) {
  switch (type) {
    case Bishop: return bishop_attacks(from, occupied);
    case Rook: return rook_attacks(from, occupied);
    case Queen: return bishop_attacks(from, occupied) | rook_attacks(from, occupied);
    default: return kAttacks.on_empty_board[White][type][from];
  }
}

// The squares strictly between two that share a line; otherwise none.
inline Bitboard between(Square a, Square b) { return kAttacks.between[a][b]; }

}  // namespace plypipe::inline chess
