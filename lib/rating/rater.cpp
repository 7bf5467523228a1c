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
  constexpr int kSteps = 200;
  std::map<std::size_t, std::vector<const RatedFeatures*>> players;
  for (const RatedFeatures& example : examples) players[example.player].push_back(&example);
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

double interval_z(const Rater& rater, std::span<const RatedFeatures> examples, double optimism) {
  std::vector<double> errors;
  errors.reserve(examples.size());
  for (const auto& [features, rating, player] : examples)
    errors.push_back(std::abs(guess_rating(rater, features) - rating) *
                     std::sqrt(optimism / (rater.variance * (1 - explained_share(rater, features)))));
  std::sort(errors.begin(), errors.end());
  return errors[static_cast<std::size_t>(kCovered * static_cast<double>(errors.size()))];
}

}  // namespace

double brevity(const RatingFeatures& features) { return 20 / (20 + static_cast<double>(features.plies)); }

double guess_rating(const Rater& rater, const RatingFeatures& features) {
  return std::inner_product(rater.weights.begin(), rater.weights.end(), features.values.begin(), rater.mean);
}

void RatingGuess::add(const Rater& rater, const RatingFeatures& features) {
  const Reading reading(rater, features);
  const double weight = 1 / std::max(reading.noise - rater.player_variance, reading.noise / 10);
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

Rater fit_rater(std::span<const RatedFeatures> examples) {
  if (examples.size() < kFewestExamples)
    throw Error("the games have " + std::to_string(examples.size()) + " ratings, and at least " +
                std::to_string(kFewestExamples) + " are needed");
  const auto count = static_cast<double>(examples.size());
  Rater rater{.variance = 0};
  for (const RatedFeatures& example : examples) rater.mean += example.rating / count;
  for (const RatedFeatures& example : examples)
    rater.variance += std::pow(example.rating - rater.mean, 2) / count;
  if (rater.variance < 1) throw Error("all the ratings are the same, so there is nothing to learn");

  Regression ratings(Rater::kFeatures), errors(2);
  for (const RatedFeatures& example : examples)
    ratings.add(example.features.values, example.rating - rater.mean);
  rater.weights = ratings.solve(kRidge);
  // Errors on the games that were fitted are smaller than on new ones, by Akaike's factor.
  const double optimism = (count + Rater::kFeatures) / (count - Rater::kFeatures);
  for (const auto& [features, rating, player] : examples)
    errors.add(std::vector{1.0, brevity(features)},
               optimism * std::pow(guess_rating(rater, features) - rating, 2));
  const std::vector<double> error = errors.solve(1e-3);
  rater.error = error[0];
  rater.error_of_brevity = error[1];
  rater.interval_z = interval_z(rater, examples, optimism);
  rater.player_variance = player_variance(rater, examples);
  return rater;
}

}  // namespace plypipe::rating
