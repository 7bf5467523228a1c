#pragma once

#include <chrono>
#include <optional>
#include <string>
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

struct TimeControl {
  std::chrono::milliseconds base{}, increment{};
  std::optional<int> moves;  // The base is added again after so many.

  std::string text() const;  // As in PGN.
  bool operator==(const TimeControl&) const = default;
};

// Reads "[MOVES/]SECONDS[+SECONDS]". Throws UsageError.
TimeControl parse_time_control(std::string_view text);

// One player's clock.
class GameClock {
 public:
  explicit GameClock(const TimeControl& control) : control_(control), left_(control.base) {}

  std::chrono::milliseconds left() const { return std::chrono::floor<std::chrono::milliseconds>(left_); }
  std::chrono::milliseconds increment() const { return control_.increment; }
  std::optional<int> moves_to_go() const;

  // Charges for a move, and returns false if the flag fell. Time overstepped within the margin is forgiven.
  bool spend(std::chrono::microseconds elapsed, std::chrono::milliseconds margin);

 private:
  TimeControl control_;
  std::chrono::microseconds left_;
  int moves_made_ = 0;
};

}  // namespace plypipe::match
