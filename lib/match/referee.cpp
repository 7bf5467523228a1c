#include "match/referee.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>

#include "base/error.hpp"
#include "base/text.hpp"
#include "chess/outcome.hpp"

namespace plypipe::match {
namespace {

using std::chrono::milliseconds;

std::optional<milliseconds> parse_seconds(std::string_view text) {
  const auto seconds = parse_number<double>(text);
  if (!seconds || std::isnan(*seconds) || *seconds < 0 || *seconds > 1e6) return std::nullopt;
  return milliseconds(std::llround(*seconds * 1000));
}

double in_seconds(milliseconds time) { return static_cast<double>(time.count()) / 1000; }

}  // namespace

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
    const auto beyond = [](Bitboard pieces, int usual) { return std::max(std::popcount(pieces) - usual, 0); };
    const int promoted = beyond(position.pieces(color, Knight), 2) +
                         beyond(position.pieces(color, Bishop), 2) + beyond(position.pieces(color, Rook), 2) +
                         beyond(position.pieces(color, Queen), 1);
    return promoted + std::popcount(position.pieces(color, Pawn)) <= 8;
  };
  return fits(White) && fits(Black);
}

std::string TimeControl::text() const {
  return fmt::format("{}{}+{}", moves ? std::to_string(*moves) + '/' : "", in_seconds(base),
                     in_seconds(increment));
}

TimeControl parse_time_control(std::string_view text) {
  const auto periods = split(text, '/');
  const auto times = split(periods.back(), '+');
  const auto moves = periods.size() == 2 ? parse_number<int>(periods[0]) : std::nullopt;
  const auto base = parse_seconds(times[0]);
  const auto increment = times.size() == 2 ? parse_seconds(times[1]) : milliseconds(0);
  if (!base || !increment || times.size() > 2 || (periods.size() > 1 && moves.value_or(0) < 1))
    throw UsageError(excerpt(text) + " is not of the form [MOVES/]SECONDS[+SECONDS]");
  if (base->count() == 0) throw UsageError("the clock must start above 0");
  return {*base, *increment, moves};
}

std::optional<int> GameClock::moves_to_go() const {
  if (!control_.moves) return std::nullopt;
  return *control_.moves - moves_made_ % *control_.moves;
}

bool GameClock::spend(std::chrono::microseconds elapsed, milliseconds margin) {
  if (elapsed > left_ + margin) return false;
  left_ -= std::min(elapsed, left_);
  left_ += control_.increment;
  if (moves_to_go() == 1) left_ += control_.base;
  ++moves_made_;
  return true;
}

}  // namespace plypipe::match
