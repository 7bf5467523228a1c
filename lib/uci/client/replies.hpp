#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.hpp"

namespace plypipe::uci {

struct ScoredMove {
  std::string move;  // Unchecked; empty if the line gave none.
  engine::MoverScore score;
  int depth = 0;
};

// What an engine said between `go` and `bestmove`.
class SearchReport {
 public:
  // Takes the engine's next line, and returns true if it was `bestmove`. Ignores what it does not know.
  bool read(std::string_view line);

  const std::string& best_move() const { return best_move_; }  // Unchecked.
  std::uint64_t nodes() const { return nodes_; }               // As last reported.
  // The last exact score of the main line. A later bound that refutes it takes its place, here and below.
  std::optional<engine::MoverScore> score() const;
  std::vector<Move> line_from(Position position) const;  // The best move's, as far as it is legal.
  // Up to `wanted` different moves, best first, with exact scores from one depth: the deepest at which
  // the engine gave that many, or as many as it ever gave.
  std::vector<ScoredMove> best_lines(std::size_t wanted) const;

 private:
  std::string best_move_;
  std::uint64_t nodes_ = 0;
  std::string scored_lines_;  // Left unparsed, since most callers need only the last.
};

// Nothing unless the line is "option name ... type ...".
std::optional<engine::Option> parse_listed_option(std::string_view line);

// What an engine has said in words since its last move. That is where it tells why it is about to exit.
class Remarks {
 public:
  void read(std::string_view line);
  std::string text() const;  // To follow a message; empty if there are none.

 private:
  std::vector<std::string> last_;
};

}  // namespace plypipe::uci
