#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace plypipe {

// An engine's score as UCI gives it: for the side to move.
struct MoverScore {
  bool is_mate = false;
  int value = 0;  // Centipawns, or moves to mate: zero or less when the mover is the one mated.

  // A number that orders scores of both kinds: any mate lies beyond all centipawns.
  int rank() const;
  bool operator==(const MoverScore&) const = default;
};

struct ScoredMove {
  std::string move;  // Unchecked; empty if the line gave none.
  MoverScore score;
  int depth = 0;
};

// What an engine said between `go` and `bestmove`.
class SearchReport {
 public:
  // Takes the engine's next line, and returns true if it was `bestmove`. Ignores what it does not know.
  bool read(std::string_view line);

  const std::string& best_move() const { return best_move_; }  // Unchecked.
  // The last exact score of the main line. Bounds never count.
  std::optional<MoverScore> score() const;
  // Up to `wanted` different moves, best first, with exact scores from one depth: the deepest at which
  // the engine gave that many, or as many as it ever gave.
  std::vector<ScoredMove> best_lines(std::size_t wanted) const;

  std::chrono::microseconds elapsed{};  // By our clock.

 private:
  std::string best_move_;
  std::string scored_lines_;  // Left unparsed, since most callers need only the last.
};

}  // namespace plypipe
