#include "puzzles/solution.hpp"

#include <cmath>

#include "chess/movegen.hpp"
#include "games/quality.hpp"
#include "puzzles/puzzle.hpp"

namespace plypipe::puzzles {
namespace {

using engine::MoverScore;

constexpr int kAdvantage = 200, kWinningBefore = 300, kClearAdvantage = 400, kMateMovesBelow = 15;
constexpr double kUniqueGap = 0.7, kRivalOfMate = 0.6, kLeastRise = 0.6;

double chances_of(MoverScore score, double trust = 1) {
  return score.is_mate ? (score.value > 0 ? 1 : -1) : trust * games::chances_of(score.value);
}
bool reaches(MoverScore score, int centipawns, double margin, double trust = 1) {
  return chances_of(score, trust) >= games::chances_of(centipawns) + margin;
}
bool mates_soon(MoverScore score) {
  return score.is_mate && score.value > 0 && score.value < kMateMovesBelow;
}

review::ScoredLine given(std::optional<review::ScoredLine> line) {
  if (!line) throw NoScore();
  return std::move(*line);
}

bool is_unique(const History& so_far, const review::ScoredLine& best, review::Judge& judge,
               Scrutiny scrutiny) {
  const std::vector<Move> right = right_moves(so_far.now, best.moves.front());
  if (right.size() == legal_moves(so_far.now).size()) return true;
  const double rival =
      chances_of(given(judge.best_without(so_far, right, scrutiny.effort)).score, scrutiny.trust);
  return is_checkmate(after(so_far.now, right.front()))
             ? rival <= kRivalOfMate - scrutiny.margin
             : chances_of(best.score, scrutiny.trust) - rival > kUniqueGap + scrutiny.margin;
}

}  // namespace

bool is_opportunity(MoverScore before, MoverScore after, int lead, double margin) {
  if (mates_soon(after)) return !mates_soon(before);
  return !reaches(before, kWinningBefore + 1, -margin) &&
         reaches(after, lead < 0 ? kAdvantage : kClearAdvantage, margin) &&
         chances_of(after) - chances_of(before) > kLeastRise + margin;
}

std::optional<Solution> solve(History so_far, review::Judge& judge, Scrutiny scrutiny,
                              std::size_t most_plies) {
  review::ScoredLine best = given(judge.best_line(so_far, scrutiny.effort));
  Solution solution{.score = best.score};
  const bool mates = mates_soon(best.score);
  if (mates) most_plies = 2 * kMateMovesBelow - 2;
  std::size_t up_to_choice = 0;
  while (is_unique(so_far, best, judge, scrutiny)) {
    if (mates ? !mates_soon(best.score) : !reaches(best.score, kAdvantage, scrutiny.margin, scrutiny.trust))
      return std::nullopt;
    solution.moves.push_back(best.moves.front());
    if (legal_moves(so_far.now).size() > 1) up_to_choice = solution.moves.size();
    so_far.play(solution.moves.back());
    if (is_checkmate(so_far.now)) return solution;
    if (so_far.repetitions.times_seen() > 0 || ending_by_rules(so_far)) return std::nullopt;
    if (solution.moves.size() + 2 > most_plies) break;

    solution.moves.push_back(best.moves.size() > 1
                                 ? best.moves[1]
                                 : given(judge.best_line(so_far, scrutiny.effort)).moves.front());
    so_far.play(solution.moves.back());
    if (so_far.repetitions.times_seen() > 0 || ending_by_rules(so_far)) return std::nullopt;
    best = given(judge.best_line(so_far, scrutiny.effort));
  }
  if (mates || up_to_choice == 0) return std::nullopt;
  solution.moves.resize(up_to_choice);
  return solution;
}

MoverScore score_of(const History& so_far, review::Judge& judge, double effort) {
  return given(judge.best_line(so_far, effort)).score;
}

}  // namespace plypipe::puzzles
