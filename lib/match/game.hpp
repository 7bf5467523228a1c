#pragma once

#include <array>
#include <string>

#include "match/player.hpp"
#include "match/referee.hpp"

namespace plypipe::match {

struct Seat {
  Player* player = nullptr;
  std::optional<TimeControl> time_control;
  std::optional<int> wanted_elo;
  bool waits_in_batches = false;
  bool forgets = false;  // The player is in other games too, so each of its moves starts afresh.
};

struct GamePlan {
  std::array<Seat, 2> seats;  // By colour. One player may sit on both.
  History opening;
  Adjudication adjudication;
  std::chrono::milliseconds time_margin{};
};

// Another model that moved for a player.
struct StandIn {
  std::string_view name;
  std::size_t first_ply;  // From 1.
};

struct PlayedGame {
  Game game;  // The moves, their evals and clocks, the ratings and the result.
  Ending ending{};
  std::string cause;                                // The illegal move, or how the engine failed.
  std::array<std::optional<StandIn>, 2> stand_ins;  // By colour.
};

// An engine that fails in the middle of the game loses it. One that fails before throws EngineFailure.
class GameInPlay {
 public:
  GameInPlay(const GamePlan& plan, Random random);  // The plan must outlive it.
  GameInPlay(const GameInPlay&) = delete;
  GameInPlay& operator=(const GameInPlay&) = delete;

  // Plays on until the game is over, or a player has added to the batch, which must then run.
  std::optional<PlayedGame> advance(engine::Batch& batch);

 private:
  Game& record() { return played_.game; }
  void pose_request();
  std::optional<Verdict> take_turn();
  Verdict flag_fall(Color mover) const;

  const GamePlan& plan_;
  Random random_;
  Referee referee_;
  std::array<std::optional<GameClock>, 2> clocks_;
  engine::Request request_;  // For the position at hand.
  std::optional<Verdict> verdict_;
  PlayedGame played_;
};

}  // namespace plypipe::match
