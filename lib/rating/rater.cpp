#include "rating/rater.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/error.hpp"
#include "stats/linear.hpp"

namespace plypipe::rating {
namespace {

constexpr std::size_t kFewestExamples = 2 * Rater::kFeatures;
constexpr double kRidge = 2;
constexpr double kCovered = 0.8;
constexpr double kLeastOwnNoise = 0.1;  // The share of a game's noise that its player's other games lack.
constexpr std::uint64_t kRaterFolds = 10;

// Of the variance of ratings, by one game.
double explained_share(const Rater& rater, const RatingFeatures& features) {
  return std::clamp(1 - (rater.error + rater.error_of_brevity * brevity(features)) / rater.variance, 0.02,
                    0.98);
}

// A guess is drawn towards the mean. Undoing that gives a reading, which is the true rating plus noise.
struct Reading {
  double above_mean, noise;  // The noise is a variance.

  Reading(const Rater& rater, const RatingFeatures& features) {
    const double explained = explained_share(rater, features);
    above_mean = (guess_rating(rater, features) - rater.mean) / explained;
    noise = rater.variance * (1 - explained) / explained;
  }
};

// The least at which pooled intervals cover as they should. A covariance would be swayed by the few players
// whose ratings are far from their play.
double player_variance(Rater rater, std::span<const RatedFeatures> examples) {
  constexpr std::size_t kPool = 10;
  constexpr int kSteps = 200, kFewestPlayers = 10;
  std::map<std::size_t, std::vector<const RatedFeatures*>> players;
  for (const RatedFeatures& example : examples) players[example.player].push_back(&example);
  // Where it cannot be measured, nearly all of a game's error is taken to be the player's.
  const auto has_pool = [](const auto& player) { return player.second.size() >= kPool; };
  if (std::ranges::count_if(players, has_pool) < kFewestPlayers) {
    const auto plies = [](const RatedFeatures& example) { return example.features.plies; };
    return (1 - kLeastOwnNoise) * Reading(rater, std::ranges::max(examples, {}, plies).features).noise;
  }
  for (int step = 0; step < kSteps; ++step) {
    rater.player_variance = rater.variance * step / kSteps;
    double pools = 0, covered = 0;
    for (const auto& [player, games] : players)
      for (std::size_t first = 0; first + kPool <= games.size(); first += kPool) {
        RatingGuess guess;
        double actual = 0;
        for (const RatedFeatures* game : std::span(games).subspan(first, kPool)) {
          guess.add(rater, game->features);
          actual += game->rating / kPool;
        }
        const auto [rating, low, high] = guess.result(rater);
        covered += actual >= low && actual <= high ? 1 : 0;
        ++pools;
      }
    if (covered >= kCovered * pools) break;
  }
  return rater.player_variance;
}

std::vector<double> weights_without(std::optional<std::uint64_t> fold,
                                    std::span<const RatedFeatures> examples, double mean) {
  Regression ratings(Rater::kFeatures);
  for (const RatedFeatures& example : examples)
    if (example.game % kRaterFolds != fold) ratings.add(example.features.values, example.rating - mean);
  return ratings.solve(kRidge);
}

// Each is that of a fit to other games.
std::vector<double> held_out_errors(Rater rater, std::span<const RatedFeatures> examples) {
  std::vector<double> errors(examples.size());
  for (std::uint64_t fold = 0; fold < kRaterFolds; ++fold) {
    rater.weights = weights_without(fold, examples, rater.mean);
    for (std::size_t i = 0; i < examples.size(); ++i)
      if (examples[i].game % kRaterFolds == fold)
        errors[i] = guess_rating(rater, examples[i].features) - examples[i].rating;
  }
  return errors;
}

double interval_z(const Rater& rater, std::span<const RatedFeatures> examples, std::vector<double> errors) {
  for (std::size_t i = 0; i < errors.size(); ++i)
    errors[i] =
        std::abs(errors[i]) / std::sqrt(rater.variance * (1 - explained_share(rater, examples[i].features)));
  std::sort(errors.begin(), errors.end());
  return errors[static_cast<std::size_t>(kCovered * static_cast<double>(errors.size()))];
}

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
    batch.clear_conditions();
    for (std::size_t i = 0; i < batch.size(); ++i) batch.add(policy::Conditions{.rating = kProbes[probe]});
    const auto logs = predictor.log_probabilities(batch);
    for (const auto& [stage, move] : asked) stage->log_likelihoods[probe] += logs[move];
  }
  batch.clear();
  asked.clear();
}

}  // namespace

double brevity(const RatingFeatures& features) { return 20 / (20 + static_cast<double>(features.plies)); }

double guess_rating(const Rater& rater, const RatingFeatures& features) {
  return std::inner_product(rater.weights.begin(), rater.weights.end(), features.values.begin(), rater.mean);
}

void RatingGuess::add(const Rater& rater, const RatingFeatures& features) {
  const Reading reading(rater, features);
  const double weight = 1 / std::max(reading.noise - rater.player_variance, reading.noise * kLeastOwnNoise);
  weight_ += weight;
  weighted_sum_ += weight * reading.above_mean;
}

RatingGuess::Result RatingGuess::result(const Rater& rater) const {
  const double noise = rater.player_variance + 1 / weight_;
  const double trust = rater.variance / (rater.variance + noise);
  const double rating = rater.mean + trust * weighted_sum_ / weight_;
  const double margin = rater.interval_z * std::sqrt(trust * noise);
  return {rating, rating - margin, rating + margin};
}

FittedRater fit_rater(std::span<const RatedFeatures> examples) {
  if (examples.size() < kFewestExamples)
    throw Error("the games have " + std::to_string(examples.size()) + " ratings, and at least " +
                std::to_string(kFewestExamples) + " are needed");
  const auto count = static_cast<double>(examples.size());
  Rater rater{.variance = 0};
  for (const RatedFeatures& example : examples) rater.mean += example.rating / count;
  for (const RatedFeatures& example : examples)
    rater.variance += std::pow(example.rating - rater.mean, 2) / count;
  if (rater.variance < 1) throw Error("all the ratings are the same, so there is nothing to learn");

  if (std::ranges::all_of(examples, [&](auto& example) {
        return example.game % kRaterFolds == examples[0].game % kRaterFolds;
      }))
    throw Error("the games are too much alike to learn from");

  rater.weights = weights_without(std::nullopt, examples, rater.mean);
  const std::vector<double> errors = held_out_errors(rater, examples);
  Regression squares(2);
  for (std::size_t i = 0; i < errors.size(); ++i)
    squares.add(std::vector{1.0, brevity(examples[i].features)}, errors[i] * errors[i]);
  const std::vector<double> by_brevity = squares.solve(1e-3);
  rater.error = by_brevity[0];
  rater.error_of_brevity = by_brevity[1];
  rater.interval_z = interval_z(rater, examples, errors);
  rater.player_variance = player_variance(rater, examples);
  return {rater, std::sqrt(std::inner_product(errors.begin(), errors.end(), errors.begin(), 0.0) / count)};
}

std::array<RatingFeatures, 2> rating_features(policy::Predictor& predictor, const Position& start,
                                              std::span<const Move> moves, Result result) {
  std::array<Habits, 2> habits;
  policy::FeatureBatch batch(predictor.features(), predictor.probe());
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
