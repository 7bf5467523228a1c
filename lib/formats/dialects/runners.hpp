#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "formats/fields.hpp"
#include "games/game.hpp"

namespace plypipe::inline formats {

// The match runners: cutechess, fastchess, OpenBench, and TCEC's cutechess. Their time controls are in
// seconds, and a move's comment tells of the search that chose it, in pawns for the mover or in plies to a
// mate. Other programs write such comments too, some of them for White.
struct EngineComment {
  std::optional<Eval> score;
  bool is_for_white = false, is_of_runner = false;
  std::optional<ClockTime> spent, left;

  static EngineComment of(std::string_view words);
};

std::optional<Eval> parse_engine_score(std::string_view text);  // "+0.31", "#-3" or "-M3".

// Gathers the scores of a game's comments, since only all of them may show whose they are.
class EngineScores {
 public:
  void clear() { scores_.clear(); }
  bool empty() const { return scores_.empty(); }
  void add(std::size_t plies, const EngineComment& comment);

  Viewpoint viewpoint() const;  // As far as their signs show it.
  // Fills the evals that the game lacks. False if some are left out, as their side is unknown.
  bool add_to(Game& game, Viewpoint viewpoint) const;

 private:
  struct Score {
    std::size_t plies;
    Eval eval;
    bool is_for_white;
  };

  std::vector<Score> scores_;
};

// How a game ended, if its last comment says so as runners and chess servers do.
std::optional<Ending> ending_in_comment(std::string_view comment);

}  // namespace plypipe::inline formats
