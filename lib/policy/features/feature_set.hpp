#pragma once

#include <optional>
#include <vector>

#include "nn/bags.hpp"
#include "policy/features/conditions.hpp"
#include "policy/features/state.hpp"

namespace plypipe::policy {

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

  // From version 2. Adds a bag for each of a position's listed moves, which are among all moves of the batch,
  // best first by the first round's logits.
  std::size_t shortlist_rows = 0;
  void (*describe_shortlist)(FeatureBatch& batch, std::size_t position, std::span<const std::size_t> listed,
                             std::span<const float> logits, nn::EmbeddingBags& bags) = nullptr;
};

const FeatureSet& feature_set(int version);

// Positions as the network takes them.
struct FeatureBatch {
  static constexpr std::size_t kFull = 48;  // The states of more positions would not stay in the cache.

  FeatureBatch(const FeatureSet& set, QuiescenceProbe& probe) : features(set), probe_(probe) {}

  const FeatureSet& features;
  nn::EmbeddingBags boards;                           // One for each position.
  nn::EmbeddingBags conditions, situations;           // The same. Conditions are rows of the boards' table.
  nn::EmbeddingBags moves;                            // One for each legal move.
  std::vector<std::array<std::uint16_t, 2>> squares;  // A move's two among the kSquareScores.
  std::vector<std::size_t> first_moves{0};            // Of each position, and then the end.
  // From version 2.
  std::vector<Position> positions;
  std::vector<MoveProbe> probes;

  void add(const State& state);  // It must have been probed, and have a legal move.
  void add(const Conditions& of_position);
  SecondLook second_look(std::size_t position, std::size_t move);  // Taken when it is first asked for.
  void clear_conditions();
  void clear();

  std::size_t size() const { return boards.size(); }
  bool full() const { return size() >= kFull; }
  std::size_t move_count(std::size_t position) const {
    return first_moves[position + 1] - first_moves[position];
  }
  // The part of an array with an entry a move that belongs to one position.
  template <class T>
  std::span<T> of_position(std::span<T> all, std::size_t position) const {
    return all.subspan(first_moves[position], move_count(position));
  }

 private:
  QuiescenceProbe& probe_;
  std::vector<std::optional<SecondLook>> looks_;
};

}  // namespace plypipe::policy
