#include "policy/features/conditions.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace plypipe::policy {
namespace {

// A number is the sum of the steps from a middle value to it. So neighbours share nearly all that they learn,
// and a value beyond the data plays like the nearest within it.
struct Ladder {
  Range range;
  int step, middle;
  std::size_t first;

  std::size_t end() const { return first + rung(range.most) + 1; }
  std::size_t rung(int value) const {
    return static_cast<std::size_t>((std::clamp(value, range.least, range.most) - range.least + step / 2) /
                                    step);
  }
  void describe(int value, nn::EmbeddingBags& bags) const {
    for (std::size_t i = std::min(rung(value), rung(middle)); i <= std::max(rung(value), rung(middle)); ++i)
      bags.add(static_cast<nn::EmbeddingBags::Id>(first + i));
  }
};

struct Rows {
  std::size_t first;
  Ladder ratings{kRatings, 100, 1600, first};
  Ladder years{kYears, 10, 2020, ratings.end()};
  std::size_t speeds = years.end(), players = speeds + kSpeedNames.size();
};

// Times are in half octaves of seconds.
struct SituationRows {
  Ladder lead{{-600, 600}, 100, 0, 0};
  Ladder clock{{0, 24}, 1, 16, lead.end()};
  Ladder clock_lead{{-8, 8}, 1, 0, clock.end()};
  Ladder increment{{0, 10}, 2, 0, clock_lead.end()};
};

}  // namespace

Conditions conditions_of(std::optional<int> rating, std::string_view date, std::string_view time_control) {
  return {.rating = rating, .year = parse_number<int>(date.substr(0, 4)), .speed = speed_of(time_control)};
}

Speed parse_speed(std::string_view name) { return one_of<Speed>(kSpeedNames, lower_case(name)); }

void describe_conditions(const Conditions& conditions, std::size_t first_row, nn::EmbeddingBags& bags) {
  const Rows rows{first_row};
  if (conditions.rating) rows.ratings.describe(*conditions.rating, bags);
  if (conditions.year) rows.years.describe(*conditions.year, bags);
  if (conditions.speed != Speed::Unknown)
    bags.add(static_cast<nn::EmbeddingBags::Id>(rows.speeds + static_cast<std::size_t>(conditions.speed)));
  if (conditions.player) bags.add(static_cast<nn::EmbeddingBags::Id>(rows.players + *conditions.player));
  bags.close();
}

std::size_t condition_rows(std::size_t players) { return Rows{0}.players + players; }

void describe_situation(const Conditions& conditions, nn::EmbeddingBags& bags) {
  const SituationRows rows;
  const auto half_octaves = [](double seconds) {
    return static_cast<int>(std::lround(2 * std::log2(1 + std::clamp(seconds, 0.0, 1e6))));
  };
  if (conditions.rating && conditions.opponent_rating)
    rows.lead.describe(std::clamp(*conditions.rating, kRatings.least, kRatings.most) -
                           std::clamp(*conditions.opponent_rating, kRatings.least, kRatings.most),
                       bags);
  if (const auto& clocks = conditions.clocks) {
    rows.clock.describe(half_octaves(clocks->own), bags);
    rows.clock_lead.describe(half_octaves(clocks->own) - half_octaves(clocks->opponent), bags);
    rows.increment.describe(half_octaves(clocks->increment), bags);
  }
  bags.close();
}

std::size_t situation_rows() { return SituationRows{}.increment.end(); }

}  // namespace plypipe::policy
