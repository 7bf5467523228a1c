#pragma once

#include <optional>

#include "base/range.hpp"
#include "engine/evaluator.hpp"
#include "nn/bags.hpp"

namespace plypipe::policy {

// What is outside these counts as their nearer end.
inline constexpr Range kRatings{600, 2800};
inline constexpr Range kYears{1800, 2030};

using engine::Conditions;
using engine::Conduct;

// All but the player and the situation.
Conditions conditions_of(std::optional<int> rating, std::string_view date, std::string_view time_control);
inline Conditions conditions_of(const Game& game, Color side) {
  return conditions_of(game.elo(side), game.date, game.time_control);
}
Speed parse_speed(std::string_view name);  // Throws Error.

// Fills and closes a bag with rows of the board's table, from `first_row` on. The last rows are the players'.
void describe_conditions(const Conditions& conditions, std::size_t first_row, nn::EmbeddingBags& bags);
std::size_t condition_rows(std::size_t players);

// The same for the situation, which has a table of its own.
void describe_situation(const Conditions& conditions, nn::EmbeddingBags& bags);
std::size_t situation_rows();

}  // namespace plypipe::policy
