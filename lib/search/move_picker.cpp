#include "search/move_picker.hpp"

#include <algorithm>

#include "chess/exchange.hpp"

namespace plypipe::search {
namespace {

bool is_pawn_candidate(const Position& position, Move move) {
  const Color us = position.mover();
  const Square from = move.from(), to = move.to();
  if (has(kBackRanks, to) != (move.kind() == Move::Promotion)) return false;
  if (move.kind() == Move::EnPassant) return to == position.en_passant() && has(pawn_attacks(us, from), to);
  if (has(pawn_attacks(us, from), to)) return has(position.pieces(~us), to);
  const int ahead = us == White ? to - from : from - to;
  const bool on_first_square = rank_of(from) == (us == White ? 1 : 6);
  return (ahead == 8 || (ahead == 16 && on_first_square)) &&
         ((between(from, to) | bit(to)) & position.occupied()) == 0;
}

// By PieceType: the squares from which such a piece of the mover gives check.
std::array<Bitboard, 6> checking_squares(const Position& position) {
  const Square king = position.king(~position.mover());
  const Bitboard diagonal = bishop_attacks(king, position.occupied());
  const Bitboard straight = rook_attacks(king, position.occupied());
  return {pawn_attacks(~position.mover(), king),
          knight_attacks(king),
          diagonal,
          straight,
          diagonal | straight,
          0};
}

}  // namespace

bool is_candidate(const Position& position, Move move) {
  if (!move) return false;
  if (move.kind() == Move::Castling)
    return move == position.castling(Wing::Kingside) || move == position.castling(Wing::Queenside);
  const Bitboard own = position.pieces(position.mover());
  if (!has(own, move.from()) || has(own, move.to())) return false;
  if (move.kind() != Move::Promotion && move != Move(move.from(), move.to(), move.kind())) return false;
  const PieceType type = position.type_on(move.from());
  if (type == Pawn) return is_pawn_candidate(position, move);
  return move.kind() == Move::Normal && has(piece_attacks(type, move.from(), position.occupied()), move.to());
}

bool checks_directly(const Position& position, Move move) {
  const PieceType type = move.kind() == Move::Promotion ? move.promotion() : position.type_on(move.from());
  const Square king = position.king(~position.mover());
  return move.kind() != Move::Castling &&
         has(kAttacks.on_empty_board[position.mover()][type][move.to()], king) &&
         (between(move.to(), king) & position.occupied() & ~bit(move.from())) == 0;
}

Bitboard attacked_squares(const Position& position, Color attacker) {
  const Bitboard pawns = position.pieces(attacker, Pawn), queens = position.pieces(attacker, Queen);
  const Bitboard ahead = attacker == White ? pawns << 8 : pawns >> 8;
  Bitboard attacked = (ahead & ~file_squares(0)) >> 1 | (ahead & ~file_squares(7)) << 1;
  for (const Square from : Squares(position.pieces(attacker, Knight))) attacked |= knight_attacks(from);
  for (const Square from : Squares(position.pieces(attacker, Bishop) | queens))
    attacked |= bishop_attacks(from, position.occupied());
  for (const Square from : Squares(position.pieces(attacker, Rook) | queens))
    attacked |= rook_attacks(from, position.occupied());
  return attacked | king_attacks(position.king(attacker));
}

void MovePicker::list_noisy() {
  add_noisy_moves(position_, moves_);
  for (std::size_t i = 0; i < moves_.size(); ++i)
    merits_[i] = 16 * material_won(position_, moves_[i]) + history_.noisy(position_, moves_[i]).value() / 2;
}

void MovePicker::list_quiet() {
  constexpr int kCheckMerit = 8000;
  add_quiet_moves(position_, moves_);
  const std::array<Bitboard, 6> checking = checking_squares(position_);
  for (std::size_t i = taken_; i < moves_.size(); ++i) {
    const Move move = moves_[i];
    merits_[i] = history_.quiet(position_, context_, move) +
                 kCheckMerit * has(checking[position_.type_on(move.from())], move.to());
  }
}

Move MovePicker::take_best() {
  // With the index in the low bits, finding the best takes no branch.
  constexpr int kIndexes = 512;
  int best = merits_[taken_] * kIndexes + static_cast<int>(taken_);
  for (std::size_t i = taken_ + 1; i < moves_.size(); ++i)
    best = std::max(best, merits_[i] * kIndexes + static_cast<int>(i));
  const std::size_t index = best & (kIndexes - 1);
  std::swap(moves_[taken_], moves_[index]);
  std::swap(merits_[taken_], merits_[index]);
  return moves_[taken_++];
}

Move MovePicker::next() {
  switch (stage_) {
    case Stage::TableMove:
      stage_ = Stage::ListNoisy;
      if (is_candidate(position_, table_move_)) return table_move_;
      [[fallthrough]];
    case Stage::ListNoisy:
      list_noisy();
      stage_ = Stage::WinningNoisy;
      [[fallthrough]];
    case Stage::WinningNoisy:
      while (taken_ < moves_.size()) {
        const Move move = take_best();
        if (move == table_move_) continue;
        if (exchange_reaches(position_, move, -merits_[taken_ - 1] / 64)) return move;
        moves_[losing_++] = move;
      }
      [[fallthrough]];
    case Stage::Killer:
      stage_ = Stage::ListQuiet;
      if (!skips_quiet_ && killer_ != table_move_ && !is_noisy(position_, killer_) &&
          is_candidate(position_, killer_))
        return killer_;
      [[fallthrough]];
    case Stage::ListQuiet:
      if (!skips_quiet_) list_quiet();
      stage_ = Stage::Quiet;
      [[fallthrough]];
    case Stage::Quiet:
      while (!skips_quiet_ && taken_ < moves_.size())
        if (const Move move = take_best(); move != table_move_ && move != killer_) return move;
      stage_ = Stage::LosingNoisy;
      [[fallthrough]];
    case Stage::LosingNoisy: break;
  }
  return losing_taken_ < losing_ ? moves_[losing_taken_++] : Move{};
}

}  // namespace plypipe::search
