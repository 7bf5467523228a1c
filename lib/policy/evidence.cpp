#include "policy/evidence.hpp"

#include <algorithm>
#include <cmath>

namespace plypipe::policy {
namespace {

// The chief clue is how much likelier a side's moves are at one of these ratings than at the next.
constexpr std::array kProbes{900, 1400, 1900, 2400};
constexpr std::size_t kOpeningPlies = 16;
constexpr double kBlunder = 0.15;  // Of expected score.

// Sums over one side's moves.
struct Habits {
  struct Stage {
    double moves = 0;
    std::array<double, kProbes.size()> log_likelihoods{};
  };

  std::array<Stage, 2> stages;  // The opening, and the rest.
  double loss = 0, root_loss = 0, blunders = 0, captures = 0, checks = 0, pawn_moves = 0;
  bool castled = false, mated = false;

  void add(const Scene& scene, const Glimpse& played) {
    const Position& position = scene.position();
    const double lost = expected_score(scene.turn().best) - expected_score(played.settled);
    loss += lost;
    root_loss += std::sqrt(lost);
    blunders += lost > kBlunder ? 1 : 0;
    captures += position.is_capture(played.move) ? 1 : 0;
    checks += after(position, played.move).in_check() ? 1 : 0;
    pawn_moves += position.type_on(played.move.from()) == Pawn ? 1 : 0;
    castled = castled || played.move.kind() == Move::Castling;
    mated = played.settled == search::mates_at(1);
  }

  // Means are taken over a few moves more than there are, so that a short game says little.
  void append_to(std::vector<double>& clues) const {
    for (const auto& [moves, logs] : stages) {
      const double padded = moves + (&logs == &stages.front().log_likelihoods ? 4 : 20);
      for (std::size_t i = 1; i < logs.size(); ++i) clues.push_back((logs[i] - logs[i - 1]) / padded);
      clues.push_back(logs[2] / padded);
    }
    for (const double sum : {loss, root_loss, blunders, captures, checks, pawn_moves})
      clues.push_back(sum / (stages[0].moves + stages[1].moves + 10));
    clues.insert(clues.end(), {castled ? 1.0 : 0.0, mated ? 1.0 : 0.0});
  }
};

struct Asked {
  Habits::Stage* stage;
  std::size_t move;  // Among all moves of the observations.
};

void add_likelihoods(Predictor& predictor, Observations& seen, std::vector<Asked>& asked) {
  for (std::size_t probe = 0; probe < kProbes.size() && !asked.empty(); ++probe) {
    seen.conditions.clear();
    for (std::size_t i = 0; i < seen.size(); ++i)
      describe_conditions({.rating = kProbes[probe]}, seen.conditions);
    const auto logs = predictor.log_probabilities(seen);
    for (const auto& [stage, move] : asked) stage->log_likelihoods[probe] += logs[move];
  }
  seen.clear();
  asked.clear();
}

}  // namespace

std::array<Evidence, 2> weigh_game(Predictor& predictor, const Position& start, std::span<const Move> moves,
                                   Result result) {
  std::array<Habits, 2> habits;
  Observations seen;
  std::vector<Asked> asked;
  Scene scene(start);
  for (std::size_t ply = 0; ply < moves.size(); ++ply) {
    scene.look(predictor.glancer());
    const Glimpse* played = scene.turn().find(moves[ply]);
    Habits& own = habits[scene.position().mover()];
    Habits::Stage& stage = own.stages[ply < kOpeningPlies && scene.plies_from_start() ? 0 : 1];
    own.add(scene, *played);
    ++stage.moves;
    asked.push_back(
        {&stage, seen.moves.size() + static_cast<std::size_t>(played - scene.turn().moves.data())});
    seen.add(scene);
    if (seen.full()) add_likelihoods(predictor, seen, asked);
    scene.play(moves[ply]);
  }
  add_likelihoods(predictor, seen, asked);

  std::array<Evidence, 2> both;
  for (const Color side : {White, Black}) {
    Evidence& evidence = both[side] = {.plies = moves.size()};
    const int lead = int{result == win_for(side)} - int{result == win_for(~side)};
    evidence.clues = {1, static_cast<double>(lead), result == Result::Draw ? 1.0 : 0.0, brevity(evidence),
                      std::pow(brevity(evidence), 2)};
    // Opponents are matched by rating, so each side's moves speak of the other too.
    habits[side].append_to(evidence.clues);
    habits[~side].append_to(evidence.clues);
  }
  return both;
}

}  // namespace plypipe::policy
