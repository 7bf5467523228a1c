#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "formats/dialects/chessbase.hpp"
#include "formats/dialects/runners.hpp"
#include "games/game.hpp"

namespace plypipe::inline formats {

// Gathers a game's clocks and evals from its comments, as the various programs write them.
class CommentReader {
 public:
  void reset();
  void begin(const Game& game, bool has_runner_tags);  // Once its tags are read.
  // The comment follows so many plies of the game, and padding follows it. True if it surely holds
  // nothing but a clock and an eval.
  bool read(std::string_view comment, std::size_t plies, Game& game);

  // Whether they are of a source whose time controls are in seconds.
  bool shows_seconds() const { return is_of_runner_ || has_timestamps_; }

  // These leave their list empty or with an entry a ply.
  void finish_clocks(Game& game) const;
  std::string_view finish_evals(Game& game, Viewpoint given) const;  // Returns why some were left out.

 private:
  void read_any(std::string_view comment, std::size_t plies, Game& game);
  void read_command(std::string_view name, std::string_view argument, std::size_t plies, Game& game);
  bool run_clock(std::size_t first, Game& game) const;

  bool is_daily_ = false, is_of_runner_ = false, has_timestamps_ = false;
  EngineScores scores_;
  EvalProfile profile_;
  std::vector<std::optional<ClockTime>> spent_;  // On each move.
};

}  // namespace plypipe::inline formats
