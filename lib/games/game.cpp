#include "games/game.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "chess/notation.hpp"
#include "chess/outcome.hpp"

namespace plypipe::inline games {

std::string_view result_text(Result result) {
  switch (result) {
    case Result::WhiteWins: return "1-0";
    case Result::BlackWins: return "0-1";
    case Result::Draw: return "1/2-1/2";
    case Result::Unknown: break;
  }
  return "*";
}

std::string_view Game::tag(std::string_view name) const {
  for (const Tag& candidate : tags)
    if (candidate.name == name) return candidate.value;
  return {};
}

Position Game::final_position() const {
  Position position = start;
  for (const Move move : moves) position.play(move);
  return position;
}

void Game::clear() {
  for (std::string* text : {&id, &white, &black, &date, &time_control, &termination, &eco, &other_json})
    text->clear();
  white_elo = black_elo = std::nullopt;
  result = Result::Unknown;
  start = Position();
  moves.clear();
  clocks.clear();
  evals.clear();
  notes.clear();
  tags.clear();
  is_position = false;
  position_eval.reset();
  best_moves.clear();
}

std::uint64_t hash_of_play(const Game& game) {
  const std::uint64_t start = game.start.is_standard_start() ? 0 : hash_bytes(to_fen(game.start));
  return hash_bytes(bytes_of_all(std::span(game.moves)), start);
}

Speed speed_of(std::string_view time_control) {
  if (time_control == "-") return Speed::Correspondence;
  const auto period = first_period(time_control);
  if (!period) return Speed::Unknown;

  const double seconds = period->base + 40 * (period->increment + period->delay);
  if (seconds < 30) return Speed::UltraBullet;
  if (seconds < 180) return Speed::Bullet;
  if (seconds < 480) return Speed::Blitz;
  if (seconds < 1500) return Speed::Rapid;
  return seconds < 21600 ? Speed::Classical : Speed::Correspondence;
}

Ending ending_of(const Game& game) {
  const Position last = game.final_position();
  if (!has_legal_move(last)) return last.in_check() ? Ending::Checkmate : Ending::Stalemate;

  // chess.com starts with the winner's name, which could hold any of the words below.
  std::string_view cause = game.termination;
  if (const std::size_t won = cause.rfind(" won "); won != std::string_view::npos) cause.remove_prefix(won);
  const auto says = [cause](std::string_view word) { return contains_ignoring_case(cause, word); };
  if (says("time")) return Ending::TimeForfeit;
  if (says("abandon") || says("disconnect") || says("stalled")) return Ending::Abandoned;
  if (says("adjudicat"))
    return game.result == Result::Draw ? Ending::AdjudicatedDraw : Ending::AdjudicatedWin;
  if (says("infraction") || says("illegal")) return Ending::IllegalMove;
  if (game.result == Result::Unknown) return Ending::Unfinished;
  if (game.result != Result::Draw) return Ending::Resignation;
  if (is_insufficient_material(last)) return Ending::InsufficientMaterial;
  constexpr int kPliesToRepeatTwice = 8;
  if (last.halfmove_clock() < kPliesToRepeatTwice) return Ending::Agreement;
  // Only the moves since the last capture or pawn move can bear on a draw by rule.
  const std::size_t settled =
      game.moves.size() - std::min<std::size_t>(last.halfmove_clock(), game.moves.size());
  Position position = game.start;
  for (const Move move : std::span(game.moves).first(settled)) position.play(move);
  return ending_by_rules(replay(position, std::span(game.moves).subspan(settled)))
      .value_or(Ending::Agreement);
}

bool has_bot(const Game& game) {
  const auto marks_bot = [](const Tag& tag) {
    if (tag.name == "WhiteTitle" || tag.name == "BlackTitle") return equal_ignoring_case(tag.value, "BOT");
    return (tag.name == "WhiteType" || tag.name == "BlackType") && equal_ignoring_case(tag.value, "program");
  };
  return game.white.starts_with("lichess AI") || game.black.starts_with("lichess AI") ||
         std::any_of(game.tags.begin(), game.tags.end(), marks_bot);
}

std::vector<Tag> tags_with_position(const Game& position) {
  std::vector<Tag> tags = position.tags;
  const auto& eval = position.position_eval;
  tags.push_back(
      {std::string(kPositionTag),
       !eval ? "-" : std::string(eval->is_mate() ? "#" : "").append(std::to_string(eval->for_white))});
  return tags;
}

}  // namespace plypipe::inline games
