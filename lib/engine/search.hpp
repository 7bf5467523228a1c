#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "chess/outcome.hpp"

namespace plypipe::engine {

// What bounds a search, what it finds, and how it is stopped.

using Millis = std::chrono::milliseconds;

// The first limit reached ends a search; with none it runs until it is stopped.
struct Limits {
  std::optional<int> depth, mate;  // In plies, and in moves.
  std::optional<std::uint64_t> nodes;
  std::optional<Millis> move_time;

  std::optional<Millis> time_left;  // The mover's clock.
  Millis increment{};
  std::optional<int> moves_to_go;
  Millis opponent_time_left{}, opponent_increment{};
  Millis overhead{};  // What a move loses on its way to the clock.
  Millis margin{};    // How far the mover may overstep.

  bool any() const { return depth || mate || nodes || move_time || time_left; }
  bool operator==(const Limits&) const = default;
};

// A score as engines give it: for the side to move.
struct MoverScore {
  static constexpr int kLargest = 1'000'000;

  bool is_mate = false;
  int value = 0;  // Centipawns, or moves to mate: zero or less when the mover is the one mated.

  // A number that orders scores of both kinds: any mate lies beyond all centipawns.
  int rank() const { return is_mate ? (value > 0 ? 1 : -1) * (3 * kLargest - std::abs(value)) : value; }
  // The eval of the position that was searched.
  Eval for_white(Color mover) const {
    return {is_mate ? Eval::Unit::MovesToMate : Eval::Unit::Centipawns, mover == White ? value : -value};
  }
  // The same once the move is made, which is the first of a mate in N.
  Eval for_white_after_move(Color mover) const {
    return MoverScore{is_mate, is_mate && value > 0 ? value - 1 : value}.for_white(mover);
  }
  bool operator==(const MoverScore&) const = default;
};

// What a search has found so far: one `info` line.
struct SearchInfo {
  enum class Bound { Exact, Lower, Upper };

  int depth = 1, selective_depth = 1;
  int line_number = 1;  // `multipv`
  std::optional<MoverScore> score;
  Bound bound = Bound::Exact;
  std::optional<std::array<int, 3>> win_draw_loss;  // Per mille, for the mover.
  std::uint64_t nodes = 0;
  std::optional<int> hash_full;  // Per mille.
  std::vector<Move> line;
};

// Joins a searching engine to whoever asked. The flags change on another thread.
struct SearchControl {
  std::atomic<bool> stop = false;
  std::atomic<bool> pondering = false;  // The clock does not run yet.
  std::function<void(const SearchInfo&)> on_info;
  std::function<void(const std::string&)> say = [](const std::string&) {};  // `info string`
  std::optional<MoverScore> score;  // What the reports so far say of the main line.
  Move scored_move{};               // Its first move.

  // A bound corrects the last exact score. If it is for another move, that score says nothing any more.
  void report(const SearchInfo& info);
};

}  // namespace plypipe::engine
