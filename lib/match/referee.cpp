#include "match/referee.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

#include "chess/outcome.hpp"

namespace plypipe {
namespace {

struct EndingWords {
  std::string_view ending, termination;
};

constexpr std::array<EndingWords, 11> kWords = {{
    {"checkmate", "Normal"},
    {"stalemate", "Normal"},
    {"repetition", "Normal"},
    {"fifty moves", "Normal"},
    {"insufficient material", "Normal"},
    {"adjudicated win", "Adjudication"},
    {"adjudicated draw", "Adjudication"},
    {"move limit", "Adjudication"},
    {"time forfeit", "Time forfeit"},
    {"illegal move", "Rules infraction"},
    {"engine failure", "Abandoned"},
}};

}  // namespace

std::string_view ending_text(Ending ending) { return kWords[static_cast<std::size_t>(ending)].ending; }
std::string_view termination_text(Ending ending) {
  return kWords[static_cast<std::size_t>(ending)].termination;
}

Referee::Referee(const Position& start, const Adjudication& adjudication)
    : adjudication_(adjudication), game_{start}, keys_{position_key(start)} {}

void Referee::play(Move move, std::optional<Eval> eval) {
  game_.play(move);
  if (game_.now.halfmove_clock() == 0) keys_.clear();
  keys_.push_back(position_key(game_.now));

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

std::optional<Verdict> Referee::by_the_rules() const {
  const Position& now = game_.now;
  if (!has_legal_move(now)) {
    return now.in_check() ? Verdict{win_for(~now.mover()), Ending::Checkmate}
                          : Verdict{Result::Draw, Ending::Stalemate};
  }
  if (is_insufficient_material(now)) return Verdict{Result::Draw, Ending::InsufficientMaterial};
  if (std::count(keys_.begin(), keys_.end(), keys_.back()) >= 3)
    return Verdict{Result::Draw, Ending::Repetition};
  if (now.halfmove_clock() >= 100) return Verdict{Result::Draw, Ending::FiftyMoves};
  return std::nullopt;
}

std::optional<Verdict> Referee::verdict() const {
  if (const auto ruled = by_the_rules()) return ruled;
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

}  // namespace plypipe
