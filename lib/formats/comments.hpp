#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "games/game.hpp"

namespace plypipe::inline formats {

// Gathers a game's clocks and evals from its comments, as the various programs write them.
class CommentReader {
 public:
  void reset();
  // The comment follows so many plies of the game, and padding follows it. True if it surely holds
  // nothing but a clock and an eval.
  bool read(std::string_view comment, std::size_t plies, Game& game);

  void finish(Game& game);  // Leaves each list empty or with an entry a ply.

 private:
  // A match runner gives the score of the search that chose the move.
  struct EngineScore {
    std::size_t ply;
    Color mover;
    Eval score;  // For the mover, unless the game shows otherwise. A mate is in plies.
  };

  void read_any(std::string_view comment, std::size_t plies, Game& game);
  void read_command(std::string_view name, std::string_view argument, std::size_t plies, Game& game);
  void read_engine_comment(std::string_view comment, std::size_t plies, Game& game);
  void read_eval_profile(std::string_view argument);
  void add_engine_scores(Game& game) const;
  void run_clocks(Game& game) const;

  std::vector<EngineScore> scores_;
  std::vector<std::optional<Eval>> profile_;     // ChessBase's list for the whole game.
  std::vector<std::optional<ClockTime>> spent_;  // On each move.
};

}  // namespace plypipe::inline formats
