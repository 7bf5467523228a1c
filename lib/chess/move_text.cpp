#include "chess/move_text.hpp"

#include "base/text.hpp"
#include "chess/notation.hpp"

namespace plypipe::inline chess {
namespace {

using Form = MoveText::Form;

bool drop_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

bool drop_last_of(std::string_view& text, std::string_view characters) {
  if (text.empty() || characters.find(text.back()) == std::string_view::npos) return false;
  text.remove_suffix(1);
  return true;
}

std::string_view without_marks(std::string_view text) {
  while (drop_last_of(text, "+#!?=/-") || drop_suffix(text, "e.p.") || drop_suffix(text, "e.p") ||
         drop_suffix(text, "ep")) {
  }
  return text;
}

PieceType piece_named(char letter) {
  const std::size_t index = kPieceLetters.find(letter);
  return index == std::string_view::npos ? NoPiece : static_cast<PieceType>(index % 6);
}

std::optional<MoveText> parse_castling(std::string_view text) {
  int circles = 0;
  for (const char c : text) {
    if (c != 'O' && c != 'o' && c != '0' && c != '-') return std::nullopt;
    circles += c == '-' ? 0 : 1;
  }
  if (circles != 2 && circles != 3) return std::nullopt;
  if (text == "00" || text == "000") return std::nullopt;  // Some programs' null move starts so.
  return MoveText{.form = circles == 2 ? Form::CastleKingside : Form::CastleQueenside, .piece = King};
}

// Removes "=Q", "Q", "q", "(Q)" or "/Q" from the end.
PieceType take_promotion(std::string_view& text) {
  std::string_view rest = text;
  const bool bracketed = drop_suffix(rest, ")");
  const PieceType piece = rest.empty() ? NoPiece : piece_named(rest.back());
  if (piece < Knight || piece > Queen) return NoPiece;
  rest.remove_suffix(1);
  if (bracketed && !drop_suffix(rest, "(")) return NoPiece;
  drop_last_of(rest, "=/");
  text = rest;
  return piece;
}

Resolution only_legal(const Position& position, Move move) {
  return {move && position.keeps_king_safe(move) ? move : Move{}};
}

// A king's move written with both squares is castling if it lands on the rook, or leaps to c or g.
Move castling_by_squares(const Position& position, const MoveText& text) {
  const Square king = position.king(position.mover());
  if (text.origins != bit(king) || text.promotion != NoPiece) return {};
  if (text.piece != King && text.piece != NoPiece) return {};
  for (const Wing wing : {Wing::Kingside, Wing::Queenside}) {
    const Move move = position.castling(wing);
    const bool leaps = text.to != king && !has(king_attacks(king), text.to);
    if (move && (text.to == move.to() || (text.to == castled_king(move) && leaps))) return move;
  }
  return {};
}

// The move from one square to the text's target, if that piece moves that way.
Move move_from(const Position& position, Square from, const MoveText& text) {
  const Color us = position.mover();
  const Square to = text.to;
  const PieceType piece = position.type_on(from);
  if ((piece == Pawn && has(kBackRanks, to)) != (text.promotion != NoPiece)) return {};
  if (piece != Pawn)
    return has(piece_attacks(piece, from, position.occupied()), to) ? Move(from, to) : Move{};

  if (has(pawn_attacks(us, from), to)) {
    if (to == position.en_passant()) return {from, to, Move::EnPassant};
    if (!has(position.pieces(~us), to)) return {};
  } else {
    const int ahead = us == White ? to - from : from - to;
    const bool at_home = rank_of(from) == (us == White ? 1 : 6);
    if (ahead != 8 && (ahead != 16 || !at_home)) return {};
    if (((between(from, to) | bit(to)) & position.occupied()) != 0) return {};
  }
  return text.promotion == NoPiece ? Move(from, to) : Move(from, to, text.promotion);
}

}  // namespace

std::optional<MoveText> parse_move(std::string_view text) {
  text = without_marks(text);
  if (text.size() < 2 || text.front() == '-') return std::nullopt;
  if (const auto castling = parse_castling(text)) return castling;

  MoveText move{.promotion = take_promotion(text)};
  if (text.size() < 2) return std::nullopt;
  move.to = parse_square(text.substr(text.size() - 2));
  if (move.to == NoSquare) return std::nullopt;
  text.remove_suffix(2);
  const bool has_link = drop_last_of(text, "xX:-");

  // A small b is always the file: reading it as a bishop would be a guess.
  const bool names_piece = !text.empty() && text.front() != 'b' && piece_named(text.front()) != NoPiece;
  if (names_piece) {
    move.piece = piece_named(text.front());
    text.remove_prefix(1);
  }
  const bool names_file = !text.empty() && text.front() >= 'a' && text.front() <= 'h';
  if (names_file) {
    move.origins &= file_squares(text.front() - 'a');
    text.remove_prefix(1);
  }
  const bool names_rank = !text.empty() && text.front() >= '1' && text.front() <= '8';
  if (names_rank) {
    move.origins &= rank_squares(text.front() - '1');
    text.remove_prefix(1);
  }
  if (!text.empty()) return std::nullopt;

  if (!names_piece && names_file && names_rank) {
    move.form = Form::Coordinates;
    move.piece = NoPiece;
  } else if (move.piece == Pawn && !names_file) {
    if (has_link || names_rank) return std::nullopt;
    move.origins = file_squares(file_of(move.to));
  }
  if (move.promotion != NoPiece) move.form = Form::Promotion;
  return move;
}

Resolution resolve(const Position& position, const MoveText& text) {
  if (text.form == Form::CastleKingside) return only_legal(position, position.castling(Wing::Kingside));
  if (text.form == Form::CastleQueenside) return only_legal(position, position.castling(Wing::Queenside));
  if (const Move castling = castling_by_squares(position, text)) return only_legal(position, castling);

  const Bitboard own = position.pieces(position.mover());
  if (has(own, text.to)) return {};
  Resolution found;
  for (const Square from :
       Squares(text.origins & (text.piece == NoPiece ? own : own & position.pieces(text.piece)))) {
    const Move move = only_legal(position, move_from(position, from, text)).move;
    if (move && found.move) return {.ambiguous = true};
    if (move) found.move = move;
  }
  return found;
}

Move find_move(const Position& position, std::string_view text) {
  const auto parsed = parse_move(text);
  return parsed ? resolve(position, *parsed).move : Move{};
}

Move find_uci_move(const Position& position, std::string_view text) {
  const bool well_formed = (text.size() == 4 || (text.size() == 5 && is_letter(text[4]))) &&
                           parse_square(text.substr(0, 2)) != NoSquare &&
                           parse_square(text.substr(2, 2)) != NoSquare;
  return well_formed ? find_move(position, text) : Move{};
}

}  // namespace plypipe::inline chess
