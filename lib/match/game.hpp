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
};

struct GamePlan {
  std::array<Seat, 2> seats;  // By colour. One player may sit on both.
  History opening;
  Adjudication adjudication;
  std::chrono::milliseconds time_margin{};
};

struct PlayedGame {
  Game game;  // The moves, their evals and clocks, the ratings and the result.
  Ending ending{};
  std::string cause;  // The illegal move, or how the engine failed.
};

// An engine that fails in the middle of the game loses it. One that fails before throws EngineFailure.
PlayedGame play_game(const GamePlan& plan, Random random);

}  // namespace plypipe::match
