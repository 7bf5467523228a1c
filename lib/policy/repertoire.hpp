#pragma once

#include <map>
#include <span>
#include <string>

#include "policy/features/state.hpp"

namespace plypipe::policy {

// The opening moves of one player, counted. A network needs hundreds of games to learn what these show at
// once.
class Repertoire {
 public:
  static constexpr std::size_t kPlies = 20;

  Repertoire() = default;
  explicit Repertoire(std::string_view text);  // Throws Error.
  // Lines of a FEN, a move and a count, with tabs between. Of a large one it keeps the commonest moves.
  std::string text() const;

  bool empty() const { return counts_.empty(); }
  // Games come oldest first. A position forgets as it comes again, and so goes by its latest fifty games or
  // so.
  void add(const Position& position, Move move);

  // Mixes the counts into the logs of the moves' probabilities, which count as one game.
  void blend(const Position& position, std::span<const MoveProbe> moves, std::span<float> logs) const;

 private:
  std::map<std::string, std::map<std::string, float>, std::less<>> counts_;  // By position and move.
};

}  // namespace plypipe::policy
