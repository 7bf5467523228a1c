#include "knn/estimator.hpp"

#include <algorithm>

namespace plypipe::knn {
namespace {

int value_of(const Neighbour& neighbour, bool as_gap) {
  return neighbour.own - (as_gap ? neighbour.opponent : 0);
}

double weighted_mean(std::span<const Neighbour> neighbours, bool as_gap) {
  double sum = 0, weights = 0;
  for (const Neighbour& neighbour : neighbours) {
    const double weight = neighbour.places / (neighbour.distance + 1);
    sum += weight * value_of(neighbour, as_gap);
    weights += weight;
  }
  return sum / weights;
}

// Ratings are whole numbers in a narrow range, so a histogram is quicker than sorting.
double weighted_median(std::span<const Neighbour> neighbours, bool as_gap) {
  int least = value_of(neighbours.front(), as_gap), most = least;
  double half = 0;
  for (const Neighbour& neighbour : neighbours) {
    least = std::min(least, value_of(neighbour, as_gap));
    most = std::max(most, value_of(neighbour, as_gap));
    half += neighbour.places / 2;
  }
  std::vector<double> places(most - least + 1);
  for (const Neighbour& neighbour : neighbours)
    places[value_of(neighbour, as_gap) - least] += neighbour.places;

  // Where exactly half lies on each side of a stretch, the median is its middle. Shares of a place are
  // rounded, so "exactly" needs some slack.
  const double slack = half * 1e-11;
  int upper = 0;
  double so_far = places[0];
  while (so_far < half - slack) so_far += places[++upper];
  const int lower = upper;
  while (so_far <= half + slack) so_far += places[++upper];
  return least + (lower + upper) / 2.0;
}

}  // namespace

double estimate(Estimator estimator, std::span<const Neighbour> neighbours, std::optional<Rating> opponent) {
  const bool as_gap = opponent && (estimator == Estimator::MeanGap || estimator == Estimator::MedianGap);
  const bool median = estimator == Estimator::Median || estimator == Estimator::MedianGap;
  return (as_gap ? *opponent : 0) +
         (median ? weighted_median(neighbours, as_gap) : weighted_mean(neighbours, as_gap));
}

}  // namespace plypipe::knn
