#include "rating/features.hpp"

#include <algorithm>
#include <cmath>

namespace plypipe::rating {
namespace {

// The chief feature is how much likelier a side's moves are at one of these ratings than at the next.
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

  void add(const policy::State& state, const policy::MoveProbe& played) {
    const Position& position = state.position();
    const double lost = policy::expected_score(state.turn().best) - policy::expected_score(played.quiescent);
    loss += lost;
    root_loss += std::sqrt(lost);
    blunders += lost > kBlunder ? 1 : 0;
    captures += position.is_capture(played.move) ? 1 : 0;
    checks += after(position, played.move).in_check() ? 1 : 0;
    pawn_moves += position.type_on(played.move.from()) == Pawn ? 1 : 0;
    castled = castled || played.move.kind() == Move::Castling;
    mated = played.quiescent == search::mates_at(1);
  }

  // Means are taken over a few moves more than there are, so that a short game says little.
  void append_to(std::vector<double>& values) const {
    for (const auto& [moves, logs] : stages) {
      const double padded = moves + (&logs == &stages.front().log_likelihoods ? 4 : 20);
      for (std::size_t i = 1; i < logs.size(); ++i) values.push_back((logs[i] - logs[i - 1]) / padded);
      values.push_back(logs[2] / padded);
    }
    for (const double sum : {loss, root_loss, blunders, captures, checks, pawn_moves})
      values.push_back(sum / (stages[0].moves + stages[1].moves + 10));
    values.insert(values.end(), {castled ? 1.0 : 0.0, mated ? 1.0 : 0.0});
  }
};

struct Asked {
  Habits::Stage* stage;
  std::size_t move;  // Among all moves of the batch.
};

void add_likelihoods(policy::Predictor& predictor, policy::FeatureBatch& batch, std::vector<Asked>& asked) {
  for (std::size_t probe = 0; probe < kProbes.size() && !asked.empty(); ++probe) {
    batch.conditions.clear();
    for (std::size_t i = 0; i < batch.size(); ++i) batch.add(policy::Conditions{.rating = kProbes[probe]});
    const auto logs = predictor.log_probabilities(batch);
    for (const auto& [stage, move] : asked) stage->log_likelihoods[probe] += logs[move];
  }
  batch.clear();
  asked.clear();
}

}  // namespace

std::array<RatingFeatures, 2> rating_features(policy::Predictor& predictor, const Position& start,
                                              std::span<const Move> moves, Result result) {
  std::array<Habits, 2> habits;
  policy::FeatureBatch batch(predictor.features());
  std::vector<Asked> asked;
  policy::State state(start);
  for (std::size_t ply = 0; ply < moves.size(); ++ply) {
    state.probe(predictor.probe());
    const policy::MoveProbe* played = state.turn().find(moves[ply]);
    Habits& own = habits[state.position().mover()];
    Habits::Stage& stage = own.stages[ply < kOpeningPlies && state.plies_from_start() ? 0 : 1];
    own.add(state, *played);
    ++stage.moves;
    asked.push_back(
        {&stage, batch.moves.size() + static_cast<std::size_t>(played - state.turn().moves.data())});
    batch.add(state);
    if (batch.full()) add_likelihoods(predictor, batch, asked);
    state.play(moves[ply]);
  }
  add_likelihoods(predictor, batch, asked);

  std::array<RatingFeatures, 2> both;
  for (const Color side : {White, Black}) {
    RatingFeatures& features = both[side] = {.plies = moves.size()};
    const int lead = int{result == win_for(side)} - int{result == win_for(~side)};
    features.values = {1, static_cast<double>(lead), result == Result::Draw ? 1.0 : 0.0, brevity(features),
                       std::pow(brevity(features), 2)};
    // Opponents are matched by rating, so each side's moves speak of the other too.
    habits[side].append_to(features.values);
    habits[~side].append_to(features.values);
  }
  return both;
}

}  // namespace plypipe::rating
