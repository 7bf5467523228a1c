#include "puzzles/find.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "chess/movegen.hpp"
#include "chess/phase.hpp"
#include "evaluation/game_moves.hpp"
#include "formats/dialects/links.hpp"
#include "puzzles/puzzle.hpp"
#include "puzzles/solution.hpp"

namespace plypipe::puzzles {
namespace {

// A glance at each position picks candidates, and a trial finds their lines. Only what is then still wanted
// gets the long searches. Their margin is for what a far longer one would see.
constexpr Scrutiny kGlance{1.0 / 40, -0.2}, kTrial{1.0 / 10, -0.05}, kProof{1, 0.08};
constexpr double kEffortBefore = 1.0 / 4;
constexpr std::size_t kLongestSolution = 41;

// Our networks learn from evals on an older scale, which runs higher than Stockfish's has since version 15.1.
double trust_in(const engine::Engine& engine) { return engine.name().starts_with("plypipe") ? 0.75 : 1; }

std::string themes_of(const Game& puzzle, engine::MoverScore score, Phase phase) {
  constexpr std::array kLengths{"oneMove", "short", "long", "veryLong"};
  constexpr int kCrushing = 600;
  const std::size_t moves = puzzle.moves.size() / 2;
  std::string goal = score.rank() > kCrushing ? "crushing" : "advantage";
  if (is_checkmate(puzzle.final_position()))
    goal = fmt::format("mate mateIn{}", std::min<std::size_t>(moves, 5));
  return fmt::format("{} {} {}", goal, kLengths[std::min(moves, kLengths.size()) - 1],
                     name_in(kPhaseNames, phase));
}

std::string url_of(const Game& game, const Position& position) {
  const std::string_view link = evaluation::link_to(game);
  if (id_in_lichess_link(link).empty()) return std::string(link);
  return fmt::format("{}#{}", link.substr(0, link.find('#')),
                     2 * (position.move_number() - 1) + position.mover());
}

// Goes through a game. The position in question is the one after the mistake.
class PuzzleFinder {
 public:
  PuzzleFinder(const Game& game, const Wanted& wanted, engine::Engine& engine, const engine::Limits& limits)
      : game_(game),
        wanted_(wanted),
        judge_(engine, limits),
        trust_(trust_in(engine)),
        glances_(game.moves.size() + 1) {
    Color mover = game.start.mover();
    for (std::size_t i = 0; i < game.evals.size(); ++i) {
      mover = ~mover;
      if (const auto& eval = game.evals[i])
        glances_[i + 1] = {eval->is_mate(), mover == White ? eval->for_white : -eval->for_white};
    }
  }

  std::vector<Game> run() {
    for (const Move move : game_.moves) {
      so_far_.play(move);
      phase_ = phase_at(so_far_.now, phase_);
      if (const auto solution = is_candidate() ? proven_solution() : std::nullopt) {
        found_.push_back(puzzle_of(*solution));
        if (!wanted_.all) break;
      }
      before_.play(move);
    }
    return found_;
  }

 private:
  int lead() const { return material_lead(so_far_.now, so_far_.now.mover()); }

  static engine::MoverScore for_opponent(engine::MoverScore score) { return {score.is_mate, -score.value}; }

  engine::MoverScore glance_at(const History& history) {
    auto& known = glances_[history.moves.size()];
    if (!known) known = score_of(history, judge_, kGlance.effort);
    return *known;
  }

  bool is_candidate() {
    constexpr engine::MoverScore kLost{true, -1};
    const Color solver = so_far_.now.mover();
    if (solver != wanted_.missed_by.value_or(solver) || lead() > 0 || so_far_.repetitions.times_seen() > 0 ||
        before_.now.is_standard_start() || legal_moves(so_far_.now).size() < 2 || ending_by_rules(so_far_))
      return false;
    // Most positions are too even, whatever came before.
    return is_opportunity(kLost, glance_at(so_far_), lead(), kGlance.margin) &&
           is_opportunity(for_opponent(glance_at(before_)), glance_at(so_far_), lead(), kGlance.margin);
  }

  // Where in the solution the solver played another move, if the game kept to it until then.
  std::optional<std::size_t> slip_in(const Solution& solution) const {
    const std::span<const Move> played = std::span(game_.moves).subspan(so_far_.moves.size());
    const auto [own, right] = std::ranges::mismatch(played, solution.moves);
    const auto index = static_cast<std::size_t>(own - played.begin());
    if (own == played.end() || right == solution.moves.end() || index % 2 != 0) return std::nullopt;
    return is_checkmate(replay(so_far_.now, played.first(index + 1)).now) ? std::nullopt
                                                                          : std::optional(index);
  }

  bool is_wanted(const std::optional<Solution>& solution) const {
    if (!solution || (!wanted_.all && solution->moves.size() == 1)) return false;
    // What both players overlook would come again at each move.
    const auto begins_alike = [&](const Game& puzzle) { return puzzle.moves[1] == solution->moves.front(); };
    return std::ranges::none_of(found_, begins_alike) && (!wanted_.missed_by || slip_in(*solution));
  }

  std::optional<Solution> proven_solution() {
    // Whoever solves a puzzle knows nothing of the game before it.
    History puzzle{before_.now};
    puzzle.play(so_far_.moves.back());
    const auto trial = solve(puzzle, judge_, {kTrial.effort, kTrial.margin, trust_}, kLongestSolution);
    if (!is_wanted(trial)) return std::nullopt;
    const engine::MoverScore before = for_opponent(score_of(before_, judge_, kEffortBefore));
    if (!is_opportunity(before, trial->score, lead(), kGlance.margin)) return std::nullopt;
    auto proof = solve(puzzle, judge_, {kProof.effort, kProof.margin, trust_}, trial->moves.size());
    return is_wanted(proof) && is_opportunity(before, proof->score, lead(), 0) ? proof : std::nullopt;
  }

  Game puzzle_of(const Solution& solution) const {
    Game puzzle{.white = game_.white,
                .black = game_.black,
                .white_elo = game_.white_elo,
                .black_elo = game_.black_elo,
                .date = game_.date,
                .start = before_.now,
                .moves = {so_far_.moves.back()}};
    puzzle.moves.insert(puzzle.moves.end(), solution.moves.begin(), solution.moves.end());
    give_id(puzzle);
    set_tag(puzzle, "PuzzleGame", game_.id);
    set_tag(puzzle, "Popularity", "0");
    set_tag(puzzle, "NbPlays", "0");
    set_tag(puzzle, "Themes", themes_of(puzzle, solution.score, phase_));
    set_tag(puzzle, "GameUrl", url_of(game_, so_far_.now));
    if (const auto slip = slip_in(solution))
      note_at(puzzle.notes, *slip + 1)
          .variations.push_back({.moves = {game_.moves[so_far_.moves.size() + *slip]},
                                 .notes = {{.comments = {"Played in the game."}}}});
    return puzzle;
  }

  const Game& game_;
  const Wanted& wanted_;
  review::Judge judge_;
  double trust_;
  History before_{game_.start}, so_far_{game_.start};
  Phase phase_ = phase_at(game_.start, Phase::Opening);
  std::vector<std::optional<engine::MoverScore>> glances_;  // By the plies played, for the mover.
  std::vector<Game> found_;
};

}  // namespace

std::vector<Game> find_puzzles(const Game& game, const Wanted& wanted, engine::Engine& engine,
                               const engine::Limits& limits) {
  return PuzzleFinder(game, wanted, engine, limits).run();
}

}  // namespace plypipe::puzzles
