#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "base/random.hpp"
#include "match/clock.hpp"
#include "uci/engine_client.hpp"

namespace plypipe {

struct Turn {
  Move move{};          // No move if the player named one that is not legal,
  std::string illegal;  // which is then here.
  std::optional<MoverScore> score;
  std::chrono::microseconds elapsed{};
};

// One side of a match, on one thread.
class Player {
 public:
  virtual ~Player() = default;

  virtual std::string name() const = 0;
  // A weakened engine's score is that of its best move, whichever move it plays.
  virtual bool scores_its_moves() const { return true; }
  // Returns the strength that it took on. What it did before must have no bearing on the new game.
  virtual std::optional<int> new_game(std::optional<int> wanted_elo) = 0;
  // The position has a legal move. Throws EngineFailure.
  virtual Turn play(const GameSoFar& game, const std::optional<ClockReading>& clocks, Random& random) = 0;
};

struct PlayerSettings {
  EngineSetup engine;  // The commands "random" and "greedy" name built-in players.
  std::string name;    // Empty for the engine's own.
  SearchLimits limits;
  std::optional<TimeControl> time_control;
  int lines = 1;            // With more, the move is drawn from so many MultiPV lines,
  double temperature = 50;  // and one that is so many centipawns worse is 1/e as likely.

  bool operator==(const PlayerSettings&) const = default;
};

// Null unless the name is that of a built-in player.
std::unique_ptr<Player> built_in_player(std::string_view name);
std::unique_ptr<Player> engine_player(const PlayerSettings& settings);

}  // namespace plypipe
