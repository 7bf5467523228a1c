#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/range.hpp"
#include "games/classes.hpp"
#include "nn/bags.hpp"

namespace plypipe::policy {

// What is outside these counts as their nearer end.
inline constexpr Range kRatings{600, 2800};
inline constexpr Range kYears{1800, 2030};

// Who is to move, as far as that is known.
struct Conditions {
  std::optional<int> rating, year;
  Speed speed = Speed::Unknown;
  std::optional<std::size_t> player;  // In the model's Roster.
};

// All but the player.
Conditions conditions_of(std::optional<int> rating, std::string_view date, std::string_view time_control);
inline Conditions conditions_of(const Game& game, Color side) {
  return conditions_of(game.elo(side), game.date, game.time_control);
}
Speed parse_speed(std::string_view name);  // Throws Error.

// Fills and closes a bag with rows of the board's table, from `first_row` on. The last rows are the players'.
void describe_conditions(const Conditions& conditions, std::size_t first_row, nn::EmbeddingBags& bags);
std::size_t condition_rows(std::size_t players);

// The players that a model knows.
class Roster {
 public:
  static constexpr std::size_t kLargest = 4096;

  const std::vector<std::string>& names() const { return names_; }
  std::size_t add(const std::string& name);                      // Finds one that is there already.
  std::optional<std::size_t> find(std::string_view name) const;  // In any letter case.
  // Also takes a surname, which means the first player who has it. Throws Error if there is none.
  std::size_t choose(std::string_view name) const;

 private:
  std::vector<std::string> names_, folded_;
};

}  // namespace plypipe::policy
