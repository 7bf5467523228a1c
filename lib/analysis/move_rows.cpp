#include "analysis/move_rows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "chess/movegen.hpp"
#include "chess/notation.hpp"
#include "chess/outcome.hpp"
#include "io/tsv.hpp"

namespace plypipe {
namespace {

// What the mover had left, in seconds, when their last move was made.
std::optional<double> clock_before(const Game& record, std::size_t move_index) {
  if (move_index < 2 || record.clocks.empty() || !record.clocks[move_index - 2]) return std::nullopt;
  return static_cast<double>(record.clocks[move_index - 2]->count()) / 1000;
}

std::vector<Move> accepted_moves(const Position& position, const MoveList& legal, Move played,
                                 Exercise exercise) {
  std::vector<Move> accepted = {played};
  if (exercise == Exercise::Puzzles)
    for (const Move move : legal)
      if (move != played && is_checkmate(after(position, move))) accepted.push_back(move);
  return accepted;
}

// The columns from `choice` to `unmasked_legal`.
void add_answer(TsvRow& row, const Ranking& ranking, const std::vector<Move>& accepted, bool chess960) {
  std::optional<std::size_t> rank;
  std::optional<double> probability;
  for (std::size_t i = 0; i < ranking.moves.size(); ++i) {
    const RankedMove& ranked = ranking.moves[i];
    if (std::find(accepted.begin(), accepted.end(), ranked.move) == accepted.end()) continue;
    if (!rank) rank = i + 1;
    if (ranked.probability) probability = probability.value_or(0) + *ranked.probability;
  }

  const std::string unmasked = ranking.unmasked ? ranking.unmasked->text : "";
  const std::string choice = ranking.moves.empty() ? unmasked : to_uci(ranking.moves.front().move, chess960);
  row.add(choice).add(rank);
  row.add(choice.empty() ? "" : std::to_string(std::max<std::size_t>(ranking.moves.size(), 1)));
  row.add(probability ? fmt::format("{:.6g}", std::min(*probability, 1.0)) : "");
  row.add(unmasked).add(!ranking.unmasked ? "" : (ranking.unmasked->legal ? "1" : "0"));
}

}  // namespace

std::string move_table_header(Exercise exercise) {
  return fmt::format(
      "id\tply\trating\tclock\tlegal\tplayed\tchoice\trank\tranked\tprobability\tunmasked\tunmasked_legal{}"
      "\n",
      exercise == Exercise::Puzzles ? "\taccepted" : "");
}

void append_move_rows(std::string& out, const Game& record, Exercise exercise, const MoveSelection& selection,
                      MoveRanker& ranker) {
  std::vector<std::size_t> plies;  // Before each move that is asked for.
  for (std::size_t i = 0; i < record.moves.size(); ++i)
    if (exercise == Exercise::Puzzles ? i % 2 == 1
                                      : selection.keeps(static_cast<int>(i) + 1, clock_before(record, i)))
      plies.push_back(i);
  ranker.new_game();
  const std::vector<Ranking> rankings = ranker.rank_game(record, plies);

  const bool chess960 = record.start.chess960();
  Position position = record.start;
  for (std::size_t i = 0, ply = 0; i < plies.size(); ++i) {
    while (ply < plies[i]) position.play(record.moves[ply++]);
    const MoveList legal = legal_moves(position);
    const auto accepted = accepted_moves(position, legal, record.moves[ply], exercise);
    const auto clock = clock_before(record, ply);
    TsvRow row(out);
    row.add(record.id)
        .add(ply + 1)
        .add(record.elo(position.mover()))
        .add(clock ? fmt::format("{}", *clock) : "");
    row.add(legal.size()).add(to_uci(record.moves[ply], chess960));
    add_answer(row, rankings[i], accepted, chess960);
    if (exercise == Exercise::Puzzles) row.add(accepted.size());
    row.end();
  }
}

}  // namespace plypipe
