#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "chess/history.hpp"
#include "chess/outcome.hpp"
#include "games/game.hpp"

namespace plypipe::match {

struct Verdict {
  Result result;
  Ending ending;

  bool operator==(const Verdict&) const = default;
};

// When to end a game early. A score counts only while both players agree, move after move.
struct Adjudication {
  std::optional<int> resign_score;  // Centipawns, at least.
  int resign_moves = 3;
  std::optional<int> draw_score;  // Centipawns, at most.
  int draw_moves = 8;
  int draw_after = 40;  // A move number.
  std::optional<int> max_plies;
};

// Follows a game and says when it is over. Engines play on after a repetition or with bare kings.
class Referee {
 public:
  explicit Referee(const Position& start, const Adjudication& adjudication = {});

  // The move must be legal. The eval is its player's opinion, if any.
  void play(Move move, std::optional<Eval> eval = std::nullopt);

  const History& game() const { return game_; }
  std::optional<Verdict> verdict() const;

 private:
  Adjudication adjudication_;
  History game_;

  std::array<int, 2> plies_winning_{};
  int plies_level_ = 0;
};

// False for more pieces or pawns than a side starts with, which crashes many engines.
bool is_fit_for_engines(const Position& position);

}  // namespace plypipe::match
