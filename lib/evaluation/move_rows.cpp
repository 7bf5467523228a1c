#include "evaluation/move_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "chess/move_text.hpp"
#include "chess/notation.hpp"
#include "games/values.hpp"
#include "io/tsv.hpp"

namespace plypipe::evaluation {
namespace {

bool is_puzzle(const Game& record) { return record.is_position || !record.tag("PuzzleId").empty(); }

// The columns from `choice` to `unmasked_legal`.
void add_answer(TsvRow& row, const engine::Answer& answer, const std::vector<Move>& accepted, bool chess960) {
  std::optional<std::size_t> rank;
  std::optional<double> probability;
  for (std::size_t i = 0; i < answer.ranked.size(); ++i) {
    const engine::RankedMove& ranked = answer.ranked[i];
    if (std::find(accepted.begin(), accepted.end(), ranked.move) == accepted.end()) continue;
    if (!rank) rank = i + 1;
    if (ranked.share) probability = probability.value_or(0) + *ranked.share;
  }

  const std::string unmasked = answer.unmasked ? answer.unmasked->text : "";
  std::string choice = unmasked;
  if (!answer.ranked.empty())
    choice = answer.ranked[0].move ? to_uci(answer.ranked[0].move, chess960) : kNoMove;
  row.add(choice).add(rank);
  row.add(choice.empty() ? "" : std::to_string(std::max<std::size_t>(answer.ranked.size(), 1)));
  row.add(probability ? fmt::format("{:.6g}", std::min(*probability, 1.0)) : "");
  row.add(unmasked).add(!answer.unmasked ? "" : (answer.unmasked->legal ? "1" : "0"));
}

void add_times(TsvRow& row, const Game& record, std::size_t index, const engine::Answer& answer) {
  row.add(seconds_spent(record, index), 2);
  row.add(answer.think_time ? std::chrono::duration<double>(*answer.think_time).count() : NAN, 2);
}

}  // namespace

MoveTable::MoveTable(Exercise exercise, const MoveSelection& selection, bool with_times)
    : exercise_(exercise), selection_(selection), with_times_(with_times && exercise == Exercise::Games) {
  if (exercise != Exercise::Games && !selection.keeps_all())
    throw UsageError(fmt::format("--from-ply and --min-clock are for games, not {}",
                                 exercise == Exercise::Puzzles ? "puzzles" : "for --next"));
}

Exercise MoveTable::exercise_of(GameReader& source) {
  return source.peek() != nullptr && is_puzzle(*source.peek()) ? Exercise::Puzzles : Exercise::Games;
}

std::string MoveTable::header() const {
  return fmt::format(
      "id\tply\trating\tclock\tlegal\tplayed\tchoice\trank\tranked\tprobability\tunmasked\tunmasked_legal{}"
      "\n",
      exercise_ == Exercise::Puzzles ? "\taccepted" : (with_times_ ? "\tspent\tpredicted_spent" : ""));
}

void MoveTable::admit(Game& record, std::uint64_t number) const {
  if (exercise_ != Exercise::NextMoves && is_puzzle(record) != (exercise_ == Exercise::Puzzles))
    throw Error(fmt::format("record {}", number), "games cannot share a table with puzzles or positions");
  if (record.id.empty()) record.id = std::to_string(number);
}

bool MoveTable::asks(const Game& record, std::size_t played) const {
  if (exercise_ == Exercise::NextMoves || record.is_position) return played == record.moves.size();
  if (played == record.moves.size()) return false;
  return exercise_ == Exercise::Puzzles
             ? played % 2 == 1
             : selection_.keeps(static_cast<int>(played) + 1, clock_before(record, played));
}

// The move that was played comes first.
std::vector<Move> MoveTable::accepted_moves(const Game& record, const History& so_far,
                                            std::span<const Move> legal) const {
  if (so_far.moves.size() == record.moves.size()) {
    if (!record.is_position || !record.best_moves.empty() || record.tag("am").empty())
      return record.best_moves;
    std::vector<Move> accepted(legal.begin(), legal.end());
    for (const std::string_view avoided : split_words(record.tag("am")))  // As EPD has them.
      std::erase(accepted, find_move(record.start, avoided));
    return accepted;
  }
  std::vector<Move> accepted = {record.moves[so_far.moves.size()]};
  if (exercise_ == Exercise::Puzzles)
    for (const Move move : legal)
      if (move != accepted[0] && is_checkmate(after(so_far.now, move))) accepted.push_back(move);
  return accepted;
}

void MoveTable::append_row(std::string& out, const Game& record, const History& so_far,
                           std::span<const Move> legal, const engine::Answer& answer) const {
  const std::size_t played = so_far.moves.size();
  const bool chess960 = record.start.chess960(), rated_puzzle = exercise_ == Exercise::Puzzles && played > 0;
  const std::vector<Move> accepted = accepted_moves(record, so_far, legal);
  const auto clock = clock_before(record, played);
  TsvRow row(out);
  row.add(record.id).add(played + 1);
  row.add(rated_puzzle ? parse_rating(record.tag("Rating")) : record.elo(so_far.now.mover()));
  row.add(clock ? fmt::format("{}", *clock) : "").add(legal.size());
  row.add(accepted.empty() ? "" : to_uci(accepted.front(), chess960));
  add_answer(row, answer, accepted, chess960);
  if (exercise_ == Exercise::Puzzles) row.add(accepted.size());
  if (with_times_) add_times(row, record, played, answer);
  row.end();
}

}  // namespace plypipe::evaluation
