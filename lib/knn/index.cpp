#include "knn/index.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <span>
#include <tuple>

namespace plypipe::knn {
namespace {

constexpr std::array kMatches = {Match::MoveAndResult, Match::ResultAlone, Match::Nothing};

std::uint32_t group_key(Match match, FirstMove move, Result result) {
  if (match == Match::Nothing) return 0;
  return static_cast<std::uint32_t>(result) +
         (match == Match::MoveAndResult ? 4 * static_cast<std::uint32_t>(move) : 0);
}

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

std::string_view match_name(Match match) {
  constexpr std::array<std::string_view, 3> kNames = {"move+result", "result", "nothing"};
  return kNames[static_cast<std::size_t>(match)];
}

Index::Index(const Counts& counts, Color side) {
  for (const Match match : kMatches) {
    auto& groups = groups_[static_cast<std::size_t>(match)];
    for (const auto& [cell, games] : counts) {
      Group& group = groups[group_key(match, cell.first_move, cell.result)];
      group.games += games;
      group.entries.push_back({cell.rating(~side), cell.rating(side), games});
    }
    for (auto& [key, group] : groups) merge_equal_entries(group);
  }
}

void Index::merge_equal_entries(Group& group) {
  const auto ratings = [](const Entry& entry) { return std::tie(entry.opponent, entry.own); };
  std::sort(group.entries.begin(), group.entries.end(),
            [&](const Entry& a, const Entry& b) { return ratings(a) < ratings(b); });
  std::vector<Entry> merged;
  for (const Entry& entry : group.entries) {
    if (!merged.empty() && ratings(merged.back()) == ratings(entry)) {
      merged.back().games += entry.games;
    } else {
      merged.push_back(entry);
    }
  }
  group.entries = std::move(merged);
}

Neighbourhood Index::nearest(const Query& query, std::uint32_t k) const {
  for (const Match match : {Match::MoveAndResult, Match::ResultAlone}) {
    const auto& groups = groups_[static_cast<std::size_t>(match)];
    const auto found = groups.find(group_key(match, query.first_move, query.result));
    if (found != groups.end() && found->second.games >= k)
      return {match, nearest_in(found->second, query.opponent, k)};
  }
  return {Match::Nothing, nearest_in(groups_.back().at(0), query.opponent, k)};
}

// Widens the span from `low` to `high` by one distance at a time.
std::vector<Neighbour> Index::nearest_in(const Group& group, std::optional<Rating> opponent,
                                         std::uint32_t k) {
  const auto first = group.entries.begin(), last = group.entries.end();
  const auto distance_to = [&](const Entry& entry) {
    return opponent ? std::abs(entry.opponent - *opponent) : 0;
  };
  auto low = std::partition_point(first, last, [&](const Entry& entry) { return entry.opponent < opponent; });
  auto high = low;

  std::vector<Neighbour> found;
  for (std::uint64_t left = k; left > 0 && (low != first || high != last);) {
    constexpr int kFar = std::numeric_limits<int>::max();
    const int distance =
        std::min(low != first ? distance_to(low[-1]) : kFar, high != last ? distance_to(*high) : kFar);
    const auto old_low = low, old_high = high;
    std::uint64_t tied = 0;
    while (low != first && distance_to(low[-1]) == distance) tied += (--low)->games;
    while (high != last && distance_to(*high) == distance) tied += (high++)->games;

    const std::uint64_t places = std::min(left, tied);
    const double share = static_cast<double>(places) / static_cast<double>(tied);
    for (const auto part : {std::span(low, old_low), std::span(old_high, high)})
      for (const Entry& entry : part)
        found.push_back({entry.opponent, entry.own, distance, share * static_cast<double>(entry.games)});
    left -= places;
  }
  return found;
}

double estimate(Estimator estimator, std::span<const Neighbour> neighbours, std::optional<Rating> opponent) {
  const bool as_gap = opponent && (estimator == Estimator::MeanGap || estimator == Estimator::MedianGap);
  const bool median = estimator == Estimator::Median || estimator == Estimator::MedianGap;
  return (as_gap ? *opponent : 0) +
         (median ? weighted_median(neighbours, as_gap) : weighted_mean(neighbours, as_gap));
}

}  // namespace plypipe::knn
