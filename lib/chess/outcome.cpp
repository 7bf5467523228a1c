#include "chess/outcome.hpp"

#include <array>

#include "chess/movegen.hpp"

namespace plypipe::inline chess {

bool has_legal_move(const Position& position) {
  const Square king = position.king(position.mover());
  for (const Square to : Squares(king_attacks(king) & ~position.pieces(position.mover())))
    if (position.keeps_king_safe({king, to})) return true;
  return !legal_moves(position).empty();
}

bool is_checkmate(const Position& position) { return position.in_check() && !has_legal_move(position); }

bool is_stalemate(const Position& position) { return !position.in_check() && !has_legal_move(position); }

bool cannot_mate(const Position& position, Color color) {
  const Bitboard army = position.pieces(color) & ~position.pieces(King);
  if (army == 0) return true;
  // A lone knight needs an enemy piece that blocks its own king and cannot take the knight.
  if (army == position.pieces(color, Knight) && !several(army))
    return (position.pieces(~color) & ~position.pieces(King) & ~position.pieces(Queen)) == 0;
  const Bitboard bishops = position.pieces(Bishop);
  const bool one_shade = (bishops & kDarkSquares) == 0 || (bishops & ~kDarkSquares) == 0;
  return army == position.pieces(color, Bishop) && one_shade &&
         (position.pieces(Pawn) | position.pieces(Knight)) == 0;
}

bool is_insufficient_material(const Position& position) {
  return cannot_mate(position, White) && cannot_mate(position, Black);
}

const EndingWords& words_for(Ending ending) {
  using enum EndingClass;
  static constexpr std::array<EndingWords, 14> kWords = {{
      {"checkmate", "Normal", Checkmate},
      {"stalemate", "Normal", Stalemate},
      {"repetition", "Normal", Draw},
      {"fifty moves", "Normal", Draw},
      {"insufficient material", "Normal", Draw},
      {"adjudicated win", "Adjudication", Adjudication},
      {"adjudicated draw", "Adjudication", Adjudication},
      {"move limit", "Adjudication", Adjudication},
      {"time forfeit", "Time forfeit", Time},
      {"illegal move", "Rules infraction", Infraction},
      {"engine failure", "Abandoned", Abandoned},
      {"resignation", "Normal", Resignation},
      {"agreement", "Normal", Draw},
      {"unfinished", "Unterminated", Unfinished},
  }};
  return kWords[static_cast<std::size_t>(ending)];
}

std::optional<Ending> ending_by_rules(const History& game) {
  if (!has_legal_move(game.now)) return game.now.in_check() ? Ending::Checkmate : Ending::Stalemate;
  if (is_insufficient_material(game.now)) return Ending::InsufficientMaterial;
  if (game.repetitions.times_seen() >= 2) return Ending::Repetition;
  if (game.now.halfmove_clock() >= 100) return Ending::FiftyMoves;
  return std::nullopt;
}

}  // namespace plypipe::inline chess
