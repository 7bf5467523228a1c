#pragma once

#include <vector>

#include "nn/bags.hpp"
#include "policy/control.hpp"
#include "policy/scene.hpp"

namespace plypipe::policy {

// The trunk gives a score of its own to each piece and target square, and to each square of departure.
inline constexpr std::size_t kSquareScores = 7 * 64;

// Positions as the network takes them.
struct Observations {
  Bags boards;      // One a position.
  Bags conditions;  // One a position, which the caller adds: rows of the same table as the boards.
  Bags moves;       // One a legal move.
  std::vector<std::array<std::uint16_t, 2>> squares;  // A move's two among the kSquareScores.
  std::vector<std::size_t> first_moves{0};            // Of each position, and then the end.

  void add(const Scene& scene);  // It must have been looked at, and have a legal move.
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

// These two close the bags that they fill.
void describe_board(const Scene& scene, const Control& control, Bags& bags);
void describe_moves(const Scene& scene, const Control& control, Bags& bags);

extern const std::size_t kBoardFeatures, kMoveFeatures;

}  // namespace plypipe::policy
