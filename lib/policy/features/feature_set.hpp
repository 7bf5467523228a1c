#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/range.hpp"
#include "games/game.hpp"
#include "nn/bags.hpp"
#include "policy/features/state.hpp"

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

// The trunk gives a score of its own to each piece and target square, and to each square of departure.
inline constexpr std::size_t kSquareScores = 7 * 64;

struct FeatureBatch;

// What one version of the policy is told of a position. Stored models depend on every feature's number and
// meaning, so a released set never changes: a new one gets a folder of its own.
struct FeatureSet {
  int version;
  std::size_t board_rows, move_rows;
  // Adds a bag for the board, and a bag and two squares for each legal move.
  void (*describe)(const State& state, FeatureBatch& batch);
};

const FeatureSet& feature_set(int version);

// Positions as the network takes them.
struct FeatureBatch {
  explicit FeatureBatch(const FeatureSet& set) : features(set) {}

  const FeatureSet& features;
  nn::EmbeddingBags boards;  // One a position.
  nn::EmbeddingBags
      conditions;           // One a position, which the caller adds: rows of the same table as the boards.
  nn::EmbeddingBags moves;  // One a legal move.
  std::vector<std::array<std::uint16_t, 2>> squares;  // A move's two among the kSquareScores.
  std::vector<std::size_t> first_moves{0};            // Of each position, and then the end.

  void add(const State& state);  // It must have been probed, and have a legal move.
  void add(const Conditions& of_position) {
    describe_conditions(of_position, features.board_rows, conditions);
  }
  void clear();

  std::size_t size() const { return boards.size(); }
  bool full() const { return size() >= 48; }  // The states of more would not stay in the cache.
  std::size_t move_count(std::size_t position) const {
    return first_moves[position + 1] - first_moves[position];
  }
  // The part of an array with an entry a move that belongs to one position.
  template <class T>
  std::span<T> of_position(std::span<T> all, std::size_t position) const {
    return all.subspan(first_moves[position], move_count(position));
  }
};

}  // namespace plypipe::policy
