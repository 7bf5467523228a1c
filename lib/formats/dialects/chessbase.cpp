#include "formats/dialects/chessbase.hpp"

#include <cstdlib>

#include "base/text.hpp"
#include "games/values.hpp"

namespace plypipe::inline formats {

std::optional<Eval> parse_chessbase_eval(std::string_view argument) {
  constexpr int kMate = 32767;  // Less the moves.
  const std::size_t comma = argument.find(',');
  const auto score =
      comma == std::string_view::npos ? std::nullopt : parse_number<std::int16_t>(argument.substr(0, comma));
  if (!score) return std::nullopt;
  const int moves = kMate - std::abs(*score);
  return moves < 767 ? Eval{Eval::Unit::MovesToMate, *score > 0 ? moves : -moves} : Eval{.for_white = *score};
}

void EvalProfile::read(std::string_view argument) {
  constexpr int kUnknown = 32767, kMate = 30000;
  const auto words = split(argument, ',');
  const auto first = parse_number<std::uint16_t>(trim(words[0]));
  if (!first) return;
  evals_.assign(*first, std::nullopt);
  for (std::size_t i = 2; i < words.size(); ++i) {
    const int score = parse_number<std::int16_t>(trim(words[i])).value_or(kUnknown);
    evals_.push_back(std::abs(score) <= kMate ? std::optional(eval_of_score(score, kMate)) : std::nullopt);
  }
}

// A game that was cropped may keep the profile of the whole, which its length then shows.
bool EvalProfile::add_to(Game& game) const {
  const std::size_t last = evals_.size() - 1, plies = game.moves.size();
  const std::size_t earlier = 2 * (game.start.move_number() - 1) + (game.start.mover() == Black ? 1 : 0);
  const std::size_t cropped = last == earlier + plies ? earlier : 0;
  if (!game.start.is_standard_start() && last != cropped + plies && (earlier > 0 || last > plies))
    return false;
  game.evals.resize(plies);
  for (std::size_t i = 0; i < plies && cropped + i < last; ++i)
    if (!game.evals[i]) game.evals[i] = evals_[cropped + i + 1];
  return true;
}

}  // namespace plypipe::inline formats
