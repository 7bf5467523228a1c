#include "policy/features/feature_set.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/encoding.hpp"
#include "io/model_file.hpp"
#include "policy/features/v1/features.hpp"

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

std::size_t Roster::add(const std::string& name) {
  if (const auto known = find(name)) return *known;
  if (names_.size() == kLargest)
    throw Error("a model cannot know more than " + std::to_string(kLargest) + " players");
  names_.push_back(name);
  folded_.push_back(fold_case(name));
  return names_.size() - 1;
}

std::optional<std::size_t> Roster::find(std::string_view name) const {
  const auto found = std::find(folded_.begin(), folded_.end(), fold_case(name));
  if (found == folded_.end()) return std::nullopt;
  return static_cast<std::size_t>(found - folded_.begin());
}

std::size_t Roster::choose(std::string_view name) const {
  if (const auto exact = find(name)) return *exact;
  const std::string surname = fold_case(name) + ',';
  for (std::size_t i = 0; i < folded_.size(); ++i)
    if (folded_[i].starts_with(surname)) return i;
  if (names_.empty()) throw Error("the model knows no player by name");
  throw Error("the model knows no player " + excerpt(name) + "; it knows " + std::to_string(names_.size()) +
              ", such as " + excerpt(names_.front()));
}

const FeatureSet& feature_set(int version) {
  static const std::array<FeatureSet, kPolicyKind.version> sets{v1::features()};
  return sets.at(version - 1);
}

void FeatureBatch::add(const State& state) {
  features.describe(state, *this);
  first_moves.push_back(moves.size());
}

void FeatureBatch::clear() {
  boards.clear();
  conditions.clear();
  moves.clear();
  squares.clear();
  first_moves.resize(1);
}

}  // namespace plypipe::policy
