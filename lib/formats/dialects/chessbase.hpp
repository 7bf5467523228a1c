#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "games/game.hpp"

namespace plypipe::inline formats {

// ChessBase, whose evals are centipawns for White.

std::optional<Eval> parse_chessbase_eval(std::string_view argument);  // Of [%eval -106,29].

// [%evp 0,8,...] gives a first and a last ply, then the eval after each. The start is ply 0.
class EvalProfile {
 public:
  void clear() { evals_.clear(); }
  bool empty() const { return evals_.empty(); }
  void read(std::string_view argument);
  // Fills the evals that the game lacks. False if it cannot be told which plies are meant.
  bool add_to(Game& game) const;

 private:
  std::vector<std::optional<Eval>> evals_;  // By ply.
};

}  // namespace plypipe::inline formats
