#include "match/referee.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

#include "chess/outcome.hpp"

namespace plypipe::match {

Referee::Referee(const Position& start, const Adjudication& adjudication)
    : adjudication_(adjudication), game_{start} {}

void Referee::play(Move move, std::optional<Eval> eval) {
  game_.play(move);

  const Adjudication& rules = adjudication_;
  for (const Color color : {White, Black}) {
    const bool winning =
        eval && rules.resign_score &&
        (color == White ? eval->for_white : -eval->for_white) >= (eval->is_mate() ? 1 : *rules.resign_score);
    plies_winning_[color] = winning ? plies_winning_[color] + 1 : 0;
  }
  const bool level =
      eval && rules.draw_score && !eval->is_mate() && std::abs(eval->for_white) <= *rules.draw_score;
  plies_level_ = level ? plies_level_ + 1 : 0;
}

std::optional<Verdict> Referee::verdict() const {
  if (const auto ending = ending_by_rules(game_))
    return Verdict{ending == Ending::Checkmate ? win_for(~game_.now.mover()) : Result::Draw, *ending};
  const Adjudication& rules = adjudication_;
  for (const Color color : {White, Black})
    if (plies_winning_[color] >= 2 * rules.resign_moves)
      return Verdict{win_for(color), Ending::AdjudicatedWin};
  if (plies_level_ >= 2 * rules.draw_moves && game_.now.move_number() > rules.draw_after)
    return Verdict{Result::Draw, Ending::AdjudicatedDraw};
  if (rules.max_plies && std::ssize(game_.moves) >= *rules.max_plies)
    return Verdict{Result::Draw, Ending::MoveLimit};
  return std::nullopt;
}

bool is_fit_for_engines(const Position& position) {
  const auto fits = [&](Color color) {
    return std::popcount(position.pieces(color)) <= 16 && std::popcount(position.pieces(color, Pawn)) <= 8;
  };
  return fits(White) && fits(Black);
}

}  // namespace plypipe::match
