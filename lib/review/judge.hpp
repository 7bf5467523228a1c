#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/engine.hpp"
#include "games/quality.hpp"

namespace plypipe::review {

// Why an engine cannot be shown a game that starts so. Empty if it can.
std::string_view obstacle_to(const engine::Engine& engine, const Position& start);

struct ScoredLine {
  engine::MoverScore score;  // For the side that makes its first move.
  std::vector<Move> moves;   // At least that one.
};

inline bool is_short_mate(engine::MoverScore score) { return score.is_mate && std::abs(score.value) <= 2; }

MoveQuality quality_beside(const ScoredLine& best, const ScoredLine& played, Color mover);

// A move beside the best one, both searched from the position before it.
struct Verdict {
  ScoredLine best, played;  // The same, if the move is the best.
  MoveQuality quality;      // With a judgment only if a deeper search is likely to uphold it.
};

// Searches the moves of one game. Each search gives nothing if the engine has no score.
class Judge {
 public:
  // The limits are those of a quick search, which `effort` multiplies.
  Judge(engine::Engine& engine, const engine::Limits& limits) : engine_(engine), limits_(limits) {}

  std::optional<ScoredLine> best_line(const History& so_far, double effort);
  std::optional<ScoredLine> line_of(const History& so_far, Move move, double effort);
  // The best of the other moves, of which there must be one.
  std::optional<ScoredLine> best_without(const History& so_far, std::span<const Move> moves, double effort);

  // Searches deeply, and more deeply still unless the move is then plainly sound or plainly a blunder.
  std::optional<Verdict> confirm(const History& so_far, Move played);
  std::optional<Verdict> weigh(const History& so_far, Move played);  // Confirms only a move that looks bad.

 private:
  engine::Limits limits_at(double effort) const;
  std::optional<ScoredLine> search(const engine::Request& request);
  std::optional<Verdict> compare(const History& so_far, Move played, double effort);

  engine::Engine& engine_;
  engine::Limits limits_;
  bool restricts_ = engine_.batch_size() == 1;  // It can search one move alone.
};

}  // namespace plypipe::review
