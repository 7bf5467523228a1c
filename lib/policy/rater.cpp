#include "policy/rater.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/error.hpp"
#include "stats/regression.hpp"

namespace plypipe::policy {
namespace {

constexpr std::size_t kFewestExamples = 2 * Evidence::kClues;
constexpr double kRidge = 2;
constexpr double kCovered = 0.8;

// A guess is drawn towards the mean. Undoing that gives a reading, which is the true rating plus noise.
struct Reading {
  double above_mean, noise;  // The noise is a variance.

  Reading(const Rater& rater, const Evidence& evidence) {
    const double explained = rater.explained(evidence);
    above_mean = (rater.guess(evidence) - rater.mean) / explained;
    noise = rater.variance * (1 - explained) / explained;
  }
};

// The least at which pooled intervals cover as they should. A covariance would be swayed by the few players
// whose ratings are far from their play.
double lasting_error(Rater rater, std::span<const RatedEvidence> examples) {
  constexpr std::size_t kPool = 10;
  constexpr int kSteps = 200;
  std::map<std::size_t, std::vector<const RatedEvidence*>> players;
  for (const RatedEvidence& example : examples) players[example.player].push_back(&example);
  for (int step = 0; step < kSteps; ++step) {
    rater.lasting_error = rater.variance * step / kSteps;
    double pools = 0, covered = 0;
    for (const auto& [player, games] : players)
      for (std::size_t first = 0; first + kPool <= games.size(); first += kPool) {
        RatingGuess guess;
        double actual = 0;
        for (const RatedEvidence* game : std::span(games).subspan(first, kPool)) {
          guess.add(rater, game->evidence);
          actual += game->rating / kPool;
        }
        const auto [rating, low, high] = guess.result(rater);
        covered += actual >= low && actual <= high ? 1 : 0;
        ++pools;
      }
    if (covered >= kCovered * pools) break;
  }
  return rater.lasting_error;
}

double reach(const Rater& rater, std::span<const RatedEvidence> examples, double optimism) {
  std::vector<double> errors;
  errors.reserve(examples.size());
  for (const auto& [evidence, rating, player] : examples)
    errors.push_back(std::abs(rater.guess(evidence) - rating) *
                     std::sqrt(optimism / (rater.variance * (1 - rater.explained(evidence)))));
  std::sort(errors.begin(), errors.end());
  return errors[static_cast<std::size_t>(kCovered * static_cast<double>(errors.size()))];
}

}  // namespace

double brevity(const Evidence& evidence) { return 20 / (20 + static_cast<double>(evidence.plies)); }

double Rater::guess(const Evidence& evidence) const {
  return std::inner_product(weights.begin(), weights.end(), evidence.clues.begin(), mean);
}

double Rater::explained(const Evidence& evidence) const {
  return std::clamp(1 - (error + error_of_brevity * brevity(evidence)) / variance, 0.02, 0.98);
}

void RatingGuess::add(const Rater& rater, const Evidence& evidence) {
  const Reading reading(rater, evidence);
  const double weight = 1 / std::max(reading.noise - rater.lasting_error, reading.noise / 10);
  weight_ += weight;
  weighted_sum_ += weight * reading.above_mean;
}

RatingGuess::Result RatingGuess::result(const Rater& rater) const {
  const double noise = rater.lasting_error + 1 / weight_;
  const double trust = rater.variance / (rater.variance + noise);
  const double rating = rater.mean + trust * weighted_sum_ / weight_;
  const double reach = rater.reach * std::sqrt(trust * noise);
  return {rating, rating - reach, rating + reach};
}

Rater fit_rater(std::span<const RatedEvidence> examples) {
  if (examples.size() < kFewestExamples)
    throw Error("the games have " + std::to_string(examples.size()) + " ratings, and at least " +
                std::to_string(kFewestExamples) + " are needed");
  const auto count = static_cast<double>(examples.size());
  Rater rater{.variance = 0};
  for (const RatedEvidence& example : examples) rater.mean += example.rating / count;
  for (const RatedEvidence& example : examples)
    rater.variance += std::pow(example.rating - rater.mean, 2) / count;
  if (rater.variance < 1) throw Error("all the ratings are the same, so there is nothing to learn");

  Regression ratings(Evidence::kClues), errors(2);
  for (const RatedEvidence& example : examples)
    ratings.add(example.evidence.clues, example.rating - rater.mean);
  rater.weights = ratings.solve(kRidge);
  // Errors on the games that were fitted are smaller than on new ones, by Akaike's factor.
  const double optimism = (count + Evidence::kClues) / (count - Evidence::kClues);
  for (const auto& [evidence, rating, player] : examples)
    errors.add(std::vector{1.0, brevity(evidence)}, optimism * std::pow(rater.guess(evidence) - rating, 2));
  const std::vector<double> error = errors.solve(1e-3);
  rater.error = error[0];
  rater.error_of_brevity = error[1];
  rater.reach = reach(rater, examples, optimism);
  rater.lasting_error = lasting_error(rater, examples);
  return rater;
}

}  // namespace plypipe::policy
